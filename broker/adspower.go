package broker

import (
	"context"
	"errors"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

var errNotOpen = errors.New("the profile is not open in AdsPower")

type adsPowerLink struct{ status control.AdsPower }

func errNoAdsPower() error { return model.Fail(model.Unsupported, "AdsPower is not built yet.") }

func (b *Broker) followAdsPower() {}

// SetAdsPower connects AdsPower.
func (b *Broker) SetAdsPower(context.Context, control.AdsPowerLogin) error { return errNoAdsPower() }
func (b *Broker) syncAdsPower(context.Context) error                       { return errNoAdsPower() }
func (b *Broker) createInAdsPower(context.Context, string, string) (*profile, error) {
	return nil, errNoAdsPower()
}
func (b *Broker) startAdsPower(context.Context, *profile) (bool, error) {
	return false, errNoAdsPower()
}
func (b *Broker) rejoinAdsPower(context.Context, *profile) error { return errNoAdsPower() }
func (b *Broker) stopAdsPower(context.Context, string) error     { return errNoAdsPower() }
