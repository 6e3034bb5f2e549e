package page

import (
	"context"
	"time"

	"tabwarden/broker/model"
)

const (
	// optionPatience is how long an opened list gets to show an option before the option is searched for.
	optionPatience = 400 * time.Millisecond
	// maxOptionScreens bounds how far a list is scrolled for an option.
	maxOptionScreens = 100
)

func (r *run) toggle(ctx context.Context, checked bool) error {
	kind, err := r.clickOn(ctx, r.locate, "aimToggle", object{"checked": checked})
	if err != nil || kind == "unchanged" {
		return err
	}
	// A box in the mixed state goes to either of the others first.
	if err = r.confirm(ctx, verdict{}); kind != "mixed" || !model.HasCode(err, model.NotApplied) {
		return err
	}
	if _, err := r.clickOn(ctx, r.locate, "aimToggle", object{"checked": checked}); err != nil {
		return err
	}
	return r.confirm(ctx, verdict{})
}

func (r *run) choose(ctx context.Context) error {
	options := r.step.Values
	if r.step.Text != nil {
		options = []string{*r.step.Text}
	}
	var list aim
	err := r.withTarget(ctx, r.locate, "aimList", object{"options": options}, func(a aim) error {
		if list = a; a.Kind != "native" {
			return nil
		}
		return r.apply(ctx, a, nil, "chooseOptions", a.element.ref, options)
	})
	if err != nil || list.Kind == "unchanged" {
		return err
	}
	if list.Kind == "native" {
		return r.confirm(ctx, verdict{})
	}
	if list.Kind == "suggesting" {
		if len(options) != 1 {
			return model.Fail(model.InvalidArgument, "%s takes one option. Give it as text.", list.Label)
		}
		_, err := r.fillWith(ctx, func(context.Context) (element, error) { return list.element, nil }, options[0], false)
		return err
	}
	if err := r.p.call(ctx, list.element.frame, &options, "optionsToClick"); err != nil {
		return err
	}
	if len(options) == 0 {
		return model.Fail(model.InvalidArgument, "%s is drawn by the page, and a step cannot empty it. Click what removes its choices.", list.Label)
	}
	for i, option := range options {
		if err := r.chooseScripted(ctx, list, option, i > 0); err != nil {
			return err
		}
	}
	return r.finishChoice(ctx, list.element.frame)
}

// finishChoice presses the OK of a list that has one, and reads back what the list's control shows.
func (r *run) finishChoice(ctx context.Context, in *frame) error {
	button, err := r.p.findOne(ctx, in, "a confirming button", "findConfirmation")
	switch {
	case err == nil:
		err = r.clickAt(ctx, func(context.Context) (element, error) { return button, nil })
	case isDocumentGone(err) || model.HasCode(err, model.DialogOpen):
		return nil
	case model.HasCode(err, model.TargetNotFound) || model.HasCode(err, model.TargetAmbiguous):
		err = nil
	}
	if err != nil {
		return err
	}
	return r.confirm(ctx, verdict{})
}

// chooseScripted picks an option of a list that the page draws itself, as a person would.
func (r *run) chooseScripted(ctx context.Context, list aim, option string, mayBeOpen bool) error {
	theList := func(ctx context.Context) (element, error) {
		return r.p.findOne(ctx, list.element.frame, "the list", "findOpener")
	}
	theOption := func(ctx context.Context) (element, error) {
		return r.p.findOne(ctx, list.element.frame, "the option "+Quote(option), "findOption", option)
	}
	shown := func(patience time.Duration) error {
		return r.retry(ctx, patience, func(int) error {
			_, err := theOption(ctx)
			return err
		})
	}
	if list.Kind == "closed" && (!mayBeOpen || shown(0) != nil) {
		if err := r.clickAt(ctx, theList); err != nil {
			return err
		}
	}
	if list.Searchable && shown(optionPatience) != nil {
		if _, err := r.fillWith(ctx, theList, option, false); err != nil {
			return err
		}
	}
	if model.HasCode(shown(optionPatience), model.TargetNotFound) {
		r.scrollToOption(ctx, list.element.frame, theOption)
	}
	_, err := r.clickOn(ctx, theOption, "aimOption", nil)
	if model.HasCode(err, model.TargetNotFound) {
		return model.Fail(model.OptionNotFound, "%s shows no option %s. Choose one that it does show, or scroll its list.", list.Label, Quote(option))
	}
	if err != nil {
		return err
	}
	return r.confirm(ctx, verdict{})
}

// scrollToOption looks through a list that draws only the options in view. The click that follows reports any failure.
func (r *run) scrollToOption(ctx context.Context, in *frame, option locator) {
	for screen := range maxOptionScreens {
		var more bool
		r.p.keepPainting()
		if r.p.call(ctx, in, &more, "scrollOptions", screen == 0) != nil || !more || r.proceed(ctx) != nil {
			return
		}
		if _, err := option(ctx); !model.HasCode(err, model.TargetNotFound) {
			return
		}
	}
}
