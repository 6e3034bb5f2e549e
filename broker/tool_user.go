package broker

import (
	"context"
	"errors"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/store"
)

// listenFor ends a listen before it would turn pending, so that no message goes to a forgotten call.
const listenFor = ReplyLimit - 5*time.Second

// handBackChars bounds the tree in the reply to a handover, as in that to a navigation.
const handBackChars = 6000

// User is browser_user.
func (b *Broker) User(caller model.Caller, args model.UserArgs) (*Ticket, error) {
	needsText := args.Action == "say" || args.Action == "ask"
	needsTab := args.Action == "handover" || args.Action == "pick"
	if needsText && strings.TrimSpace(args.Text) == "" {
		return nil, model.Fail(model.InvalidArgument, "%s needs text. Pass what the person should read.", args.Action)
	}
	if needsTab && args.Tab == "" {
		return nil, model.Fail(model.InvalidArgument, "%s needs a tab. Pass the tab's ref.", args.Action)
	}
	j := job{tool: "browser_user", mutates: needsTab}
	switch {
	case args.Action == "say" || args.Action == "listen":
		// A paused agent may still talk with the person.
	case args.Tab != "":
		j.admit = admitTab(args.Tab)
	default:
		j.admit = func(t *Ticket) error { return b.hold(t.session, nil, nil) }
	}
	j.run = func(t *Ticket) (Reply, error) {
		switch args.Action {
		case "say":
			b.update(func() { t.session.client.chat.add(fromAgent, args.Text) })
			return Reply{Body: "Shown in the side panel."}, nil
		case "listen":
			return t.listen(), nil
		case "ask":
			return t.askPerson(args.Text)
		case "file":
			return t.chooseFile(args.Text)
		case "pick":
			return t.pick(args.Text)
		}
		return t.handOverAndRead(args.Text)
	}
	return b.submit(caller, j)
}

// listen waits for a message, which then rides on the reply like any other news.
func (t *Ticket) listen() Reply {
	chat := &t.session.client.chat
	t.b.update(func() { chat.listeners++ })
	defer t.b.update(func() { chat.listeners-- })
	ctx, cancel := context.WithTimeout(t.ctx, listenFor)
	defer cancel()
	if t.b.waitUntil(ctx, func() bool { return len(chat.inbox) > 0 }) != nil {
		return Reply{Body: "No message yet. Listen again to keep waiting."}
	}
	return Reply{Body: "The person wrote. Answer with say."}
}

func (t *Ticket) askFor(kind control.ConfirmationKind, why, text string) (control.Answer, error) {
	q := question{Confirmation: get(t.b, func() control.Confirmation { return t.about(kind, "") }), why: why}
	q.Reason = clip(text, maxReasonLength)
	return t.b.ask(t.ctx, t, q)
}

func (t *Ticket) askPerson(text string) (Reply, error) {
	answer, err := t.askFor(control.AskQuestion, "your question", text)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Body: "The person answered:\n" + page.Escape(answer.Text)}, nil
}

// chooseFile has the person choose a file, which this session may then upload.
func (t *Ticket) chooseFile(text string) (Reply, error) {
	answer, err := t.askFor(control.AskChoose, "choosing a file", text)
	if err != nil {
		return Reply{}, err
	}
	if answer.Text == "" {
		return Reply{}, model.Fail(model.Denied, "The person chose no file. Ask them what to do instead.")
	}
	path, _ := t.b.openFolders().Locate(answer.Text)
	t.b.update(func() {
		t.session.allowances[store.Allowance{Client: t.session.Client, Kind: control.AskFile, Subject: path}] = true
	})
	return Reply{Body: "The person chose this file, which an upload step may now name:\n" + page.Escape(path)}, nil
}

func (t *Ticket) pick(prompt string) (Reply, error) {
	return t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
		if err := t.b.showTab(t.ctx, t.tab); err != nil {
			return page.Result{}, err
		}
		defer t.park("waiting for the person to point at an element in tab " + t.tab.Ref)()
		ctx, cancel := context.WithTimeout(t.ctx, answerTimeout)
		defer cancel()
		result, err := h.page().Pick(ctx, prompt)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = model.Fail(model.NoAnswer, "The person pointed at nothing in %v. Tell them, and call again when they are there.", answerTimeout)
		}
		return result, err
	})
}

func (t *Ticket) handOverAndRead(reason string) (Reply, error) {
	if err := t.authorize(); err != nil {
		return Reply{}, err
	}
	if err := t.awaitTurn(); err != nil {
		return Reply{}, err
	}
	if err := t.handOver(reason); err != nil {
		return Reply{}, err
	}
	return t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
		return h.page().Read(t.ctx, call{Ticket: t}, model.ReadArgs{MaxChars: handBackChars})
	})
}
