package page

import (
	"context"
	"errors"
	"time"

	"tabwarden/broker/model"
)

// pickEvery is how often the frames are asked for the person's answer. Asking also carries the pick
// into a new document.
const pickEvery = 100 * time.Millisecond

// Pick has the person point at an element, and returns its line. The page gets none of their clicks.
func (p *Page) Pick(ctx context.Context, prompt string) (Result, error) {
	_, restore := p.hideOverlay()
	defer restore()
	defer p.tellEveryFrame("endPick")
	return p.look(ctx, func() (line string, err error) {
		for line == "" {
			if line, err = p.pickedLine(ctx, prompt); err != nil {
				return "", err
			}
			p.waitUntil(ctx, pickEvery, func(*attachment) bool { return line != "" })
		}
		return "The person pointed at:\n" + present(line), nil
	})
}

func (p *Page) pickedLine(ctx context.Context, prompt string) (string, error) {
	var answer struct {
		Cancelled bool
		Line      string
	}
	err := p.eachFrame(ctx, func(f *frame) error {
		if err := p.callNumbering(ctx, f, &answer, "askToPick", prompt); err != nil || (!answer.Cancelled && answer.Line == "") {
			return err
		}
		return errFound
	})
	switch {
	case !errors.Is(err, errFound):
		return "", err
	case answer.Cancelled:
		return "", model.Fail(model.Denied, "The person chose no element. Ask them what to do instead.")
	}
	return answer.Line, nil
}

// tellEveryFrame calls a method without waiting, so that it works after a call's context has ended too.
func (p *Page) tellEveryFrame(method string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.attachment.worlds {
		p.postCall(w, 0, method, nil)
	}
}
