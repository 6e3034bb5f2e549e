package page

import (
	"context"
	"strings"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

const (
	// maxRetyped is the longest text that is tried key by key after a field has refused it whole.
	maxRetyped = 100
	// maxSliderKeys bounds how far one step moves a slider.
	maxSliderKeys = 500
)

func mustChord(chord string) []key {
	keys, _ := parseChord(chord) // CheckSteps has passed it.
	return keys
}

func (r *run) text() string { return strings.ReplaceAll(*r.step.Text, "\r\n", "\n") }

func (r *run) fill(ctx context.Context) error {
	text := r.text()
	kind, err := r.fillWith(ctx, r.locate, text, false)
	switch {
	case kind == "list":
		return r.choose(ctx)
	case kind == "toggle" && (text == "true" || text == "false"):
		return r.toggle(ctx, text == "true")
	case kind == "toggle":
		return model.Fail(model.WrongElement, "This takes no text. Use a check or an uncheck step.")
	case kind == "ignored" && model.HasCode(err, model.NotApplied) && len(text) <= maxRetyped && !strings.ContainsAny(text, "\n\t"):
		// Some input masks only listen to keys. No field has taken the text, so it is not entered twice.
		_, err = r.fillWith(ctx, r.locate, text, true)
	}
	return err
}

// fillWith replaces a field's text. It returns the kind of element, and leaves lists and toggles alone.
func (r *run) fillWith(ctx context.Context, locate locator, text string, byKeys bool) (kind string, err error) {
	var v verdict
	err = r.withTarget(ctx, locate, "aimFill", object{"text": text, "byKeys": byKeys}, func(a aim) (err error) {
		switch kind = a.Kind; kind {
		case "picker":
			return r.apply(ctx, a, nil, "setPicker", a.element.ref, text)
		case "slider":
			v, err = r.keysTo(ctx, a, func() error { return r.slide(ctx, a, text) })
		case "text", "editor", "code":
			v, err = r.keysTo(ctx, a, func() error { return r.replaceText(ctx, a, text, byKeys) })
		default:
			v.State = done
		}
		return err
	})
	if err != nil {
		return kind, err
	}
	if kind == "text" && v.Ignored {
		kind = "ignored"
	}
	return kind, r.confirm(ctx, v)
}

// keysTo checks that each frame on the way down passes the focus on to the element, and sends the keys.
func (r *run) keysTo(ctx context.Context, a aim, send func() error) (verdict, error) {
	for f := a.element.frame; f.parent != nil; f = f.parent {
		if err := r.p.call(ctx, f.parent, nil, "liftFocus", f.key, a.id); err != nil {
			return verdict{}, err
		}
	}
	return r.deliver(ctx, a, nil, send)
}

func (r *run) replaceText(ctx context.Context, a aim, text string, byKeys bool) error {
	if a.Kind != "text" {
		// An editor keeps a selection of its own, which follows its keys and not always the document's.
		if err := r.dispatch(ctx, r.keyboard.tap(mustChord("Control+A")...)...); err != nil {
			return err
		}
		if err := r.p.call(ctx, a.element.frame, nil, "afterQueuedTasks"); err != nil {
			return err
		}
	}
	if a.Kind == "code" && text != "" {
		var taken bool
		if err := r.p.call(ctx, a.element.frame, &taken, "pasteText", text); err != nil || taken {
			return err
		}
	}
	if text != "" && !byKeys {
		// Older pages filter and validate on keyup. This is the one that an input method sends.
		return r.dispatch(ctx, browser.Command{Method: "Input.insertText", Params: object{"text": text}},
			r.keyboard.event("keyUp", key{name: "Process", keyCode: 229}))
	}
	if err := r.dispatch(ctx, r.keyboard.tap(mustChord("Backspace")...)...); err != nil {
		return err
	}
	_, err := r.typeKeys(ctx, text)
	return err
}

// slide presses arrow keys until a slider that the page draws reaches the value, passes it or stops.
func (r *run) slide(ctx context.Context, a aim, value string) error {
	var gap, last float64
	for range maxSliderKeys {
		r.p.keepPainting()
		if err := r.p.call(ctx, a.element.frame, &gap, "sliderGap", a.element.ref, value, last); err != nil {
			return err
		}
		if gap == 0 || gap == last || gap*last < 0 {
			break
		}
		arrow := "ArrowUp"
		if last = gap; gap < 0 {
			arrow = "ArrowDown"
		}
		if err := r.dispatch(ctx, r.keyboard.tap(mustChord(arrow)...)...); err != nil {
			return err
		}
	}
	return nil
}

// typeKeys waits for each key, since a page may move the focus between them. It returns how many it typed.
func (r *run) typeKeys(ctx context.Context, text string) (typed int, err error) {
	for _, character := range text {
		k, _ := keyNamed(string(character))
		if err := r.dispatch(ctx, r.keyboard.tap(k)...); err != nil {
			return typed, err
		}
		if typed++; typed%20 == 0 {
			if err := r.call.Proceed(); err != nil {
				r.doubt = false
				return typed, err
			}
		}
	}
	return typed, nil
}

func (r *run) typeText(ctx context.Context) error {
	text := r.text()
	var v verdict
	var stopped error
	err := r.withKeyTarget(ctx, text, true, func(a aim) (err error) {
		if a.Kind == "page" && (a.element.frame != topFrame || !r.p.listensForKeys(ctx)) {
			return refuse(model.NotEditable, "No field has the focus, and the page does not listen for keys. Give the step a target.")
		}
		v, err = r.keysTo(ctx, a, func() error {
			typed, err := r.typeKeys(ctx, text)
			if total := len([]rune(text)); err != nil && (typed < total-1 || !model.HasCode(err, model.DialogOpen)) {
				r.note("%d of %d characters were typed", typed, total)
				stopped = err
			}
			return err
		})
		return err
	})
	if err != nil {
		return err
	}
	if stopped != nil {
		return stopped
	}
	return r.confirm(ctx, v)
}

// listensForKeys reports whether the page takes keys that go to no element, as a game does.
func (p *Page) listensForKeys(ctx context.Context) bool {
	defer p.post("", "Runtime.releaseObjectGroup", object{"objectGroup": inspectGroup})
	for _, target := range []string{"window", "document", "document.body"} {
		// A failure here shows again as the keys are sent.
		handle, _ := p.send(ctx, "", "Runtime.evaluate", object{"expression": target, "objectGroup": inspectGroup})
		reply, err := p.send(ctx, "", "DOMDebugger.getEventListeners", object{"objectId": handle.Get("result.objectId").Str})
		if err != nil || reply.Get(`listeners.#(type%"key*")`).Exists() {
			return true
		}
	}
	return false
}

func (r *run) press(ctx context.Context) error {
	modifiers, _ := modifierKeys(r.step.Modifiers)
	keys := append(modifiers, mustChord(r.step.Key)...)
	return r.sendKeys(ctx, keys, func() (events []browser.Command) {
		for range max(r.step.Count, 1) {
			events = append(events, r.keyboard.tap(keys...)...)
		}
		return events
	})
}

func (r *run) sendKeys(ctx context.Context, keys []key, events func() []browser.Command) error {
	text := strings.ReplaceAll(keys[len(keys)-1].text, "\r", "\n")
	return r.withKeyTarget(ctx, text, false, func(a aim) error {
		_, err := r.keysTo(ctx, a, func() error { return r.dispatch(ctx, events()...) })
		return err
	})
}

// withKeyTarget focuses the step's target, if it has one, for keys that would write this text.
func (r *run) withKeyTarget(ctx context.Context, text string, typing bool, act func(aim) error) error {
	return r.withTarget(ctx, r.locate, "aimKeys", object{"text": text, "typing": typing, "atFocus": targets(r.step) == 0}, act)
}
