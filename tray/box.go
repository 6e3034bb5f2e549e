package tray

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/window"
	"tabwarden/tray/words"
)

// box is the message box that stands in for a pop-up.
type box struct {
	ref    string
	cancel context.CancelFunc
	// asked holds the waiting requests that have had their box. The menu can still answer them.
	asked map[string]bool
}

func (b *box) close() {
	if b.cancel != nil {
		b.cancel()
	}
	b.ref, b.cancel = "", nil
}

// askPlainly keeps a message box up for the oldest request that has not had one.
func (p *presenter) askPlainly() {
	waiting := p.state.Confirmations
	waits := func(ref string) bool {
		return slices.ContainsFunc(waiting, func(c control.Confirmation) bool { return c.Ref == ref })
	}
	maps.DeleteFunc(p.box.asked, func(ref string, _ bool) bool { return !waits(ref) })
	if waits(p.box.ref) {
		return
	}
	p.box.close()
	next := slices.IndexFunc(waiting, func(c control.Confirmation) bool { return !p.box.asked[c.Ref] })
	if next < 0 {
		return
	}
	c, question := waiting[next], words.Ask(p.state, waiting[next])
	ctx, cancel := context.WithCancel(p.tray.ctx)
	p.box.ref, p.box.cancel = c.Ref, cancel
	go func() {
		choice := askInBox(ctx, c, question)
		if ctx.Err() != nil {
			return
		}
		p.change(func() {
			p.box.asked[c.Ref] = true
			if p.box.ref == c.Ref {
				p.box.close()
			}
		})
		if choice != "" {
			doing(p.tray, control.Confirm, control.Answer{Ref: c.Ref, Choice: choice})()
		}
	}()
}

// askInBox offers the first choice and the refusing one. It returns nothing if the person puts it off.
func askInBox(ctx context.Context, c control.Confirmation, question words.Question) control.Choice {
	yes, no := c.Choices[0], c.Choices[len(c.Choices)-1]
	dialog := desktop.Dialog{
		Kind: desktop.Question, SettleTime: window.SettleTime, Title: words.T("Tabwarden needs you"),
		Text:     question.Headline + "\n\n" + question.Meaning + "\n\n" + strings.Join(question.Lines(), "\n"),
		YesLabel: words.Answer(c, yes), NoLabel: words.Answer(c, no), CancelLabel: words.T("Later"),
	}
	dialog.Legend = words.T("Yes means “%s”. No means “%s”.", dialog.YesLabel, dialog.NoLabel)
	if words.NeedsInput(c, yes) {
		yes, dialog.Kind = "", desktop.Notice
	}
	answer, err := desktop.Show(ctx, dialog)
	if err != nil && ctx.Err() == nil {
		slog.Warn("cannot show a message box", "error", err)
	}
	return map[string]control.Choice{desktop.Yes: yes, desktop.No: no}[answer]
}
