package rawcdp

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// Activation is how a raw input command could set a control off.
type Activation struct {
	// AtPoint says that it presses at X and Y. Otherwise it presses Enter or Space at the focus.
	AtPoint bool
	X, Y    float64
}

// Activates reports whether a command begins a click, a tap or a key press that activates a control.
func Activates(method string, raw json.RawMessage) (Activation, bool) {
	params := gjson.ParseBytes(raw)
	at := func(point gjson.Result) Activation {
		return Activation{true, point.Get("x").Float(), point.Get("y").Float()}
	}
	kind := params.Get("type").String()
	switch method {
	case "Input.dispatchMouseEvent":
		return at(params), kind == "mousePressed"
	case "Input.dispatchTouchEvent":
		return at(params.Get("touchPoints.0")), kind == "touchStart"
	case "Input.synthesizeTapGesture":
		return at(params), true
	case "Input.dispatchKeyEvent":
		names := []string{params.Get("key").String(), params.Get("text").String(), params.Get("windowsVirtualKeyCode").String()}
		return Activation{}, kind != "keyUp" && slices.ContainsFunc(names, func(name string) bool {
			return slices.Contains([]string{"Enter", "\r", "\n", " ", "13", "32"}, name)
		})
	}
	return Activation{}, false
}
