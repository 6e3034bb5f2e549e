package broker

import (
	"context"
	"slices"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
)

// maxReasonLength bounds an agent's own words in a pop-up.
const maxReasonLength = 1000

// question is something to ask the person.
type question struct {
	control.Confirmation
	// why tells the agent what it is waiting for.
	why string
	// topic, if set, lets calls with the same one share a pop-up.
	topic string
	// apply stores what an agreeing answer allows, before anyone hears of it. Locked.
	apply func(control.Answer) error
	// moot reports that the question no longer needs an answer. Locked.
	moot func() bool
}

// confirmation is a question that is in front of the person.
type confirmation struct {
	question
	waiters int
	answer  *control.Answer
}

func choicesFor(kind control.ConfirmationKind) []control.Choice {
	switch kind {
	case control.AskGrant, control.AskSite, control.AskFile, control.AskActiveTab:
		return []control.Choice{control.Once, control.Always, control.Deny}
	case control.AskUnknown:
		return []control.Choice{control.Happened, control.DidNot}
	case control.AskHandover, control.AskQuestion, control.AskChoose:
		return []control.Choice{control.Done, control.Skip}
	}
	return []control.Choice{control.Once, control.Deny}
}

func refuses(choice control.Choice) bool { return choice == control.Deny || choice == control.Skip }

// about begins a confirmation with who asks, and where. Locked.
func (t *Ticket) about(kind control.ConfirmationKind, detail string) control.Confirmation {
	c := control.Confirmation{Kind: kind, Client: t.session.Client, Detail: detail}
	if t.profile != nil {
		c.Profile = t.profile.Name
	}
	if t.tab != nil {
		c.Tab, c.Site = t.tab.Ref, policy.Host(t.tab.url)
	}
	return c
}

// pose puts a question in front of the person, or joins the same one. Locked.
func (b *Broker) pose(q question) (*confirmation, error) {
	asked := 0
	for _, c := range b.confirmations {
		if q.topic != "" && c.topic == q.topic {
			c.waiters++
			return c, nil
		}
		if c.Client == q.Client {
			asked++
		}
	}
	if asked >= maxAskedByClient {
		return nil, model.Fail(model.BrokerBusy, "%d questions of yours wait for the person. Wait for their answers first.", asked)
	}
	q.Ref, q.Choices, q.AskedAt = b.newRef(confirmationRef), choicesFor(q.Kind), time.Now()
	c := &confirmation{question: q, waiters: 1}
	b.confirmations = append(b.confirmations, c)
	b.notify()
	return c, nil
}

// withdraw takes one waiter from a confirmation, and the pop-up away with the last. Locked.
func (b *Broker) withdraw(c *confirmation) {
	if c.waiters--; c.waiters == 0 {
		b.dismiss(c)
	}
}

func (b *Broker) dismiss(c *confirmation) {
	b.confirmations = slices.DeleteFunc(b.confirmations, func(other *confirmation) bool { return other == c })
	b.notify()
}

// hearAnswer waits for the person. It ends with their agreement, DENIED or NO_ANSWER; a question
// that has become moot ends with an empty answer.
func (b *Broker) hearAnswer(ctx context.Context, c *confirmation) (control.Answer, error) {
	limited, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	waitErr := b.waitUntil(limited, func() bool { return c.answer != nil || c.moot != nil && c.moot() })
	return try(b, func() (control.Answer, error) {
		b.withdraw(c)
		switch {
		case ctx.Err() != nil:
			return control.Answer{}, context.Cause(ctx)
		case c.answer != nil && refuses(c.answer.Choice):
			return *c.answer, model.Fail(model.Denied, "The person declined (%s). Do not try again unless they ask you to.", c.why)
		case c.answer != nil:
			return *c.answer, nil
		case waitErr == nil:
			return control.Answer{}, nil
		case c.waiters == 0:
			b.auditAnswer(c, string(model.NoAnswer))
		}
		return control.Answer{}, model.Fail(model.NoAnswer, "The person did not answer in %v (%s). Tell them, and call again when they are there.", answerTimeout, c.why)
	})
}

// ask asks the person and waits. While it does, the ticket, which may be nil, is parked.
func (b *Broker) ask(ctx context.Context, ticket *Ticket, q question) (control.Answer, error) {
	c, err := try(b, func() (*confirmation, error) { return b.pose(q) })
	if err != nil {
		return control.Answer{}, err
	}
	defer ticket.parkFor(c)()
	return b.hearAnswer(ctx, c)
}

// Answer gives the person's answer to a confirmation.
func (b *Broker) Answer(answer control.Answer) error {
	return b.locked(func() error {
		c, err := b.confirmationFor(answer)
		if err != nil {
			return err
		}
		if c.apply != nil && !refuses(answer.Choice) {
			if err := c.apply(answer); err != nil {
				return err
			}
		}
		c.answer = &answer
		b.auditAnswer(c, string(answer.Choice))
		b.dismiss(c)
		return nil
	})
}

// confirmationFor finds the confirmation that an answer fits. Locked.
func (b *Broker) confirmationFor(answer control.Answer) (*confirmation, error) {
	i := slices.IndexFunc(b.confirmations, func(c *confirmation) bool { return c.Ref == answer.Ref })
	if i < 0 {
		return nil, model.Fail(model.NotFound, "Nothing called %.40q waits for an answer; it may have been answered. See tabwarden confirm list.", answer.Ref)
	}
	c := b.confirmations[i]
	if !slices.Contains(c.Choices, answer.Choice) {
		return nil, model.Fail(model.InvalidArgument, "%.40q does not answer %s. Choose one of %v.", answer.Choice, c.Ref, c.Choices)
	}
	return c, nil
}

// ApproveRemoteApp asks the person whether an app that signs in at the relay may connect.
func (b *Broker) ApproveRemoteApp(ctx context.Context, app, code string) bool {
	_, err := b.ask(ctx, nil, question{
		Kind: control.AskRemoteApp, Client: app, Detail: code, why: "connecting " + app,
	})
	return err == nil
}
