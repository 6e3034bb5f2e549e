package page

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwarden/broker/browser"
)

// key is a key of a US keyboard, or a character that has none.
type key struct {
	name, code string
	keyCode    int
	// text is what the key writes.
	text string
	// modifier is the key's bit among CDP's modifiers, and shifted is set if its text needs Shift.
	modifier int
	shifted  bool
}

const (
	altBit = 1 << iota
	controlBit
	metaBit
	shiftBit
)

var namedKeys = []key{
	{name: "Alt", code: "AltLeft", keyCode: 18, modifier: altBit},
	{name: "Control", code: "ControlLeft", keyCode: 17, modifier: controlBit},
	{name: "Meta", code: "MetaLeft", keyCode: 91, modifier: metaBit},
	{name: "Shift", code: "ShiftLeft", keyCode: 16, modifier: shiftBit},
	{name: "Enter", code: "Enter", keyCode: 13, text: "\r"},
	{name: " ", code: "Space", keyCode: 32, text: " "},
	plainKey("Backspace", 8), plainKey("Tab", 9), plainKey("Pause", 19), plainKey("CapsLock", 20), plainKey("Escape", 27),
	plainKey("PageUp", 33), plainKey("PageDown", 34), plainKey("End", 35), plainKey("Home", 36),
	plainKey("ArrowLeft", 37), plainKey("ArrowUp", 38), plainKey("ArrowRight", 39), plainKey("ArrowDown", 40),
	plainKey("Insert", 45), plainKey("Delete", 46), plainKey("ContextMenu", 93),
}

var keyAliases = map[string]string{
	"ctrl": "Control", "controlormeta": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "option": "Alt",
	"return": "Enter", "\n": "Enter", "\t": "Tab", "esc": "Escape", "del": "Delete", "plus": "+",
	"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown",
}

// symbolKeys have a plain and a shifted character each.
var symbolKeys = []key{
	{text: ";:", code: "Semicolon", keyCode: 186}, {text: "=+", code: "Equal", keyCode: 187}, {text: ",<", code: "Comma", keyCode: 188},
	{text: "-_", code: "Minus", keyCode: 189}, {text: ".>", code: "Period", keyCode: 190}, {text: "/?", code: "Slash", keyCode: 191},
	{text: "`~", code: "Backquote", keyCode: 192}, {text: "[{", code: "BracketLeft", keyCode: 219}, {text: `\|`, code: "Backslash", keyCode: 220},
	{text: "]}", code: "BracketRight", keyCode: 221}, {text: `'"`, code: "Quote", keyCode: 222},
}

func plainKey(name string, keyCode int) key { return key{name: name, code: name, keyCode: keyCode} }

func keyNamed(name string) (key, bool) {
	if alias, ok := keyAliases[strings.ToLower(name)]; ok {
		name = alias
	}
	if i := slices.IndexFunc(namedKeys, func(k key) bool { return strings.EqualFold(k.name, name) || strings.EqualFold(k.code, name) }); i >= 0 {
		return namedKeys[i], true
	}
	if digits, isF := strings.CutPrefix(strings.ToUpper(name), "F"); isF {
		if n, err := strconv.Atoi(digits); err == nil && n >= 1 && n <= 24 {
			return plainKey("F"+strconv.Itoa(n), 111+n), true
		}
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "Key"), "Digit")
	character, size := utf8.DecodeRuneInString(name)
	return characterKey(character), name != "" && size == len(name)
}

func characterKey(character rune) key {
	k := key{name: string(character), text: string(character)}
	upper := unicode.ToUpper(character)
	digit := max(strings.IndexRune("0123456789", character), strings.IndexRune(")!@#$%^&*(", character))
	switch {
	case character < utf8.RuneSelf && upper >= 'A' && upper <= 'Z':
		k.code, k.keyCode, k.shifted = "Key"+string(upper), int(upper), character == upper
	case digit >= 0:
		k.code, k.keyCode, k.shifted = "Digit"+strconv.Itoa(digit), '0'+digit, !unicode.IsDigit(character)
	}
	for _, symbol := range symbolKeys {
		if place := strings.IndexRune(symbol.text, character); place >= 0 {
			k.code, k.keyCode, k.shifted = symbol.code, symbol.keyCode, place == 1
		}
	}
	return k
}

// parseChord reads keys that are held together, such as "Control+A".
func parseChord(chord string) ([]key, error) {
	if chord == "" {
		return nil, errors.New("needs a key, such as Enter or Control+A")
	}
	// The last character may itself be a plus.
	names := strings.Split(chord[:len(chord)-1], "+")
	names[len(names)-1] += chord[len(chord)-1:]
	keys, err := modifierKeys(names[:len(names)-1])
	if err != nil {
		return nil, err
	}
	last, known := keyNamed(names[len(names)-1])
	if !known {
		return nil, fmt.Errorf("has the unknown key %s; keys are named like Enter, ArrowDown or Control+A, and text goes in a type step", Quote(clip(chord, 40)))
	}
	// In a shortcut, a capital letter only names its key.
	if len(keys) > 0 && strings.HasPrefix(last.code, "Key") {
		last = characterKey(unicode.ToLower(rune(last.keyCode)))
	}
	return append(keys, last), nil
}

func modifierKeys(names []string) (keys []key, err error) {
	for _, name := range names {
		k, _ := keyNamed(strings.TrimSpace(name))
		if k.modifier == 0 {
			return nil, fmt.Errorf("has the modifier %s, which is not Alt, Control, Meta or Shift", Quote(clip(name, 40)))
		}
		keys = append(keys, k)
	}
	return keys, nil
}

// keyboard makes key events, and knows which keys are down.
type keyboard struct{ held []key }

func (b *keyboard) modifiers() (bits int) {
	for _, k := range b.held {
		bits |= k.modifier
	}
	return bits
}

func (b *keyboard) down(keys ...key) (events []browser.Command) {
	for _, k := range keys {
		b.held = append(b.held, k)
		events = append(events, b.event("keyDown", k))
	}
	return events
}

func (b *keyboard) up(keys ...key) (events []browser.Command) {
	for _, k := range slices.Backward(slices.Clone(keys)) {
		b.held = slices.DeleteFunc(b.held, func(other key) bool { return other == k })
		events = append(events, b.event("keyUp", k))
	}
	return events
}

// tap presses keys together and releases them.
func (b *keyboard) tap(keys ...key) []browser.Command {
	return append(b.down(keys...), b.up(keys...)...)
}

func (b *keyboard) event(kind string, k key) browser.Command {
	modifiers := b.modifiers()
	if modifiers&shiftBit != 0 && strings.HasPrefix(k.code, "Key") {
		k = characterKey(rune(k.keyCode))
	}
	if k.shifted {
		modifiers |= shiftBit
	}
	params := object{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.keyCode, "modifiers": modifiers}
	if kind == "keyDown" && modifiers&^shiftBit == 0 && k.text != "" {
		params["text"] = k.text
	} else if kind == "keyDown" {
		params["type"] = "rawKeyDown"
	}
	return browser.Command{Method: "Input.dispatchKeyEvent", Params: params}
}
