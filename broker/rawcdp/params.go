package rawcdp

import (
	"bytes"
	"encoding/json"
	"regexp"

	"tabwarden/broker/model"
)

// Rules rule on what a command's parameters name. Each returns the form to send in its place.
type Rules struct {
	URL  func(string) (string, error)
	File func(string) (string, error)
}

var looksLikeURL = regexp.MustCompile(`(?im)^\s*([a-z][a-z0-9+.-]*:\S+)`)

// Check passes every URL and file path in a command's parameters through the rules.
func Check(method string, raw json.RawMessage, rules Rules) (json.RawMessage, error) {
	var check func(map[string]any, Rules) error
	switch method {
	case "Page.navigate", "Fetch.continueRequest":
		check = func(params map[string]any, rules Rules) error { return rewrite(params, "url", rules.URL) }
	case "DOM.setFileInputFiles":
		check = checkFiles
	case "Input.dispatchDragEvent":
		check = checkDrag
	case "Page.createIsolatedWorld":
		check = refuseUniversalAccess
	default:
		return raw, nil
	}
	var params map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&params); err != nil {
		return nil, model.Fail(model.InvalidArgument, "params must be an object. Correct it and call again.")
	}
	if err := check(params, rules); err != nil {
		return nil, err
	}
	return json.Marshal(params)
}

// rewrite passes over a value that is no string, which the browser then refuses.
func rewrite(object map[string]any, name string, rule func(string) (string, error)) (err error) {
	if text, ok := object[name].(string); ok {
		object[name], err = rule(text)
	}
	return err
}

func checkFiles(object map[string]any, rules Rules) (err error) {
	files, _ := object["files"].([]any)
	for i, file := range files {
		if name, ok := file.(string); ok {
			if files[i], err = rules.File(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkDrag also rules on dragged addresses, since dropping one on a page opens it.
func checkDrag(params map[string]any, rules Rules) error {
	data, _ := params["data"].(map[string]any)
	items, _ := data["items"].([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		text, _ := fields["data"].(string)
		for _, match := range looksLikeURL.FindAllStringSubmatch(text, -1) {
			if _, err := rules.URL(match[1]); err != nil {
				return err
			}
		}
	}
	return checkFiles(data, rules)
}

func refuseUniversalAccess(params map[string]any, _ Rules) error {
	// The protocol itself spells it so.
	if params["grantUniveralAccess"] == true {
		return model.Fail(model.CDPMethodOutOfScope, "A world with universal access reaches other sites. Leave that parameter out.")
	}
	return nil
}
