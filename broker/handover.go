package broker

import (
	"context"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
)

// handOver gives the ticket's tab to the person, and waits until they give it back.
func (t *Ticket) handOver(reason string) error {
	var ended <-chan error
	c, err := try(t.b, func() (c *confirmation, err error) {
		if err := t.obstacle(); err != nil {
			return nil, err
		}
		c, ended, err = t.b.handOver(t.tab, clip(reason, maxReasonLength))
		return c, err
	})
	if err != nil {
		return err
	}
	defer t.parkFor(c)()
	select {
	case err := <-ended:
		return err
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

// handOver shuts agents out of a tab until the person answers. It belongs to no call, so that
// neither cancelling one nor a restart lets an agent back in early. Locked.
func (b *Broker) handOver(t *tab, reason string) (*confirmation, <-chan error, error) {
	c, err := b.pose(question{
		Kind: control.AskHandover, Client: t.workspace.owner.Client, Profile: t.profile.Name,
		Tab: t.Ref, Site: policy.Host(t.url), Reason: reason,
		why:  "a login or verification in tab " + t.Ref,
		moot: func() bool { return t.gone },
	})
	if err != nil {
		t.HandedOver = false
		return nil, nil, err
	}
	t.HandedOver = true
	b.note(t.Tab)
	b.rest(t)
	ended := make(chan error, 1)
	b.background.Go(func() {
		_, err := b.hearAnswer(b.ctx, c)
		b.update(func() {
			if b.ctx.Err() == nil && !t.gone {
				t.HandedOver = false
				b.note(t.Tab)
			}
		})
		ended <- err
	})
	return c, ended, nil
}

func errHandedOver(t *tab) error {
	return model.Fail(model.HandedOver, "The person has tab %s for now. Wait until the handover ends.", t.Ref)
}
