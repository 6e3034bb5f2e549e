package broker

import (
	"context"
	"time"

	"tabwarden/broker/model"
)

const thumbnailTimeout = 5 * time.Second

func (b *Broker) tabNamed(ref string) (*tab, error) {
	return try(b, func() (*tab, error) {
		if t := b.tabs[ref]; t != nil {
			return t, nil
		}
		return nil, model.Fail(model.TabNotFound, "There is no tab %.40q; it may have closed. See tabwarden status.", ref)
	})
}

// ShowTab brings a tab to the front for the person.
func (b *Broker) ShowTab(ctx context.Context, ref string) error {
	t, err := b.tabNamed(ref)
	if err != nil {
		return err
	}
	return b.showTab(ctx, t)
}

// Thumbnail returns a small picture of a tab for the person. It attaches to no idle tab for that.
func (b *Broker) Thumbnail(ctx context.Context, ref string) ([]byte, error) {
	t, err := b.tabNamed(ref)
	if err != nil {
		return nil, err
	}
	h, err := try(b, func() (*handle, error) {
		if t.handle == nil || t.handle.resting {
			return nil, model.Fail(model.NotFound, "Tab %s is idle, so there is no picture of it. Show the tab instead.", ref)
		}
		return t.handle, nil
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, thumbnailTimeout)
	defer cancel()
	return h.page().Thumbnail(ctx)
}

// TakeBack ends a workspace and leaves its tabs open for the person.
func (b *Broker) TakeBack(ref string) error { return b.endWorkspace(ref, "took back ", false) }

// EndWorkspace ends a workspace and closes the tabs that its agent opened.
func (b *Broker) EndWorkspace(ref string) error { return b.endWorkspace(ref, "ended ", true) }

func (b *Broker) endWorkspace(ref, verb string, closeOwn bool) error {
	return b.locked(func() error {
		w, err := b.activeWorkspace(ref)
		if err != nil {
			return err
		}
		b.auditPerson(w.profile.Name, verb+"workspace "+w.Ref)
		for family := []*workspace{w}; len(family) > 0; {
			w, family = family[0], append(family[1:], b.childrenOf(family[0])...)
			w.Ending = endedTerminated
			logged(b.saveWorkspace(w))
			for _, t := range w.tabs {
				if closeOwn && t.SharedSite == "" {
					b.closeSoon(t)
				} else {
					b.giveUp(t)
				}
			}
		}
		return nil
	})
}
