package extra

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tabwarden/broker/model"
)

func TestSchemasOfferExactlyWhatIsBuilt(t *testing.T) {
	sameNames[arrangeArgs](t, "Action", arrangeActions)
	sameNames[dataArgs](t, "Action", dataActions)
	sameNames[recordArgs](t, "Action", recordActions)
	sameNames[recordArgs](t, "Paper", paperInches)
	sameNames[emulateArgs](t, "Action", emulateActions)
	sameNames[emulateArgs](t, "Device", devices)
	sameNames[emulateArgs](t, "Network", networks)
}

func sameNames[Args, Value any](t *testing.T, fieldName string, table map[string]Value) {
	field, _ := reflect.TypeFor[Args]().FieldByName(fieldName)
	offered := slices.Sorted(strings.SplitSeq(field.Tag.Get("enum"), ","))
	if built := slices.Sorted(maps.Keys(table)); !slices.Equal(offered, built) {
		t.Errorf("offered %v, built %v", offered, built)
	}
}

func TestAMissingArgumentIsNamed(t *testing.T) {
	_, err := Data(dataArgs{Action: "set_cookie", Tab: "t1", Name: "id"})
	if !model.HasCode(err, model.InvalidArgument) || !strings.Contains(err.Error(), "needs value") {
		t.Errorf("err = %v", err)
	}
}

func TestWhatCouldActAsTheProfileNeedsScripts(t *testing.T) {
	for _, args := range []emulateArgs{
		{Action: "mock", URL: "app.js"}, {Action: "script", Script: "1"}, {Action: "send", Name: "x"}, {Action: "set", Headers: []string{"X-Role: admin"}},
	} {
		args.Tab = "t1"
		if action, err := Emulate(args); err != nil || action.Permission != RunScripts {
			t.Errorf("%+v needs %v, %v", args, action.Permission, err)
		}
	}
}

func TestTokensInAddressesAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"/back?code=4/0Ab_x&page=2":                   "/back?code=[redacted]&page=2",
		"/#id=eyJhbGciOi.JIUzI1NiJ9&lang=en":          "/#id=[redacted]&lang=en",
		"?X-Amz-Id=abc%2Fdef%2B0123456789%3D":         "?X-Amz-Id=[redacted]",
		"?next=%2Fback%3Fcode%3Dabcdef%26page%3D2":    "?next=%2Fback%3Fcode%3D[redacted]%26page%3D2",
		`<a href="/?a=1&amp;code=abcdef">`:            `<a href="/?a=1&amp;code=[redacted]">`,
		`{"to":"/?a=1\u0026code=abcdef"}`:             `{"to":"/?a=1\u0026code=[redacted]"}`,
		"?code=US&q=large+blue+teapots&to=/a/2030/01": "?code=US&q=large+blue+teapots&to=/a/2030/01",
	} {
		if got := maskTokens(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARefusalHoldsNoIDOfChromes(t *testing.T) {
	if text := refused("No tab with id: 1846273.").Error(); strings.Contains(text, "1846273") {
		t.Error(text)
	}
}
