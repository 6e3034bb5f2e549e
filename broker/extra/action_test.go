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

func TestARefusalHoldsNoIDOfChromes(t *testing.T) {
	if text := refused("No tab with id: 1846273.").Error(); strings.Contains(text, "1846273") {
		t.Error(text)
	}
}
