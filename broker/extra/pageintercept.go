package extra

import "tabwarden/broker/model"

type pageMock struct {
	Fail    bool
	Status  int
	Headers map[string]string
	Body    []byte
}

func pageIntercept(_ *call, patterns []string, _ func(url, method string) *pageMock) error {
	if len(patterns) == 0 {
		return nil
	}
	return model.Fail(model.Unsupported, "Blocking and mocking are not built yet.")
}
