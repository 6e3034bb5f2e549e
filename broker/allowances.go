package broker

import (
	"errors"
	"fmt"
	"maps"

	"tabwarden/broker/control"
	"tabwarden/broker/store"
)

// allowed reports whether the person has allowed something, for this session or always. Locked.
func (b *Broker) allowed(s *session, a store.Allowance) bool {
	return b.allowances[a] || s.allowances[a]
}

// allowanceQuestion asks for an allowance: "once" lasts for the session, "always" is stored. Locked.
func (b *Broker) allowanceQuestion(s *session, a store.Allowance, shown control.Confirmation, why string) *question {
	shown.Kind, shown.Client = a.Kind, a.Client
	return &question{
		Confirmation: shown,
		why:          why,
		topic:        fmt.Sprint(s.Ref, a),
		moot:         func() bool { return b.allowed(s, a) },
		apply: func(answer control.Answer) error {
			if answer.Choice == control.Once {
				s.allowances[a] = true
				return nil
			}
			return b.storeAllowance(a)
		},
	}
}

func (b *Broker) storeAllowance(a store.Allowance) error {
	err := b.save(a)
	if err == nil {
		b.allowances[a] = true
	}
	return err
}

// RemoveAllowance takes an "Always" back.
func (b *Broker) RemoveAllowance(a control.Allowance) error {
	return b.locked(func() error {
		ref, err := b.refOf(a.Profile)
		if err != nil {
			return err
		}
		row := store.Allowance{Client: a.Client, Kind: a.Kind, Profile: ref, Subject: a.Subject}
		b.auditPerson(a.Profile, fmt.Sprintf("took back %s's %s allowance %s", a.Client, a.Kind, a.Subject))
		return b.dropAllowances(func(other store.Allowance) bool { return other == row })
	})
}

// dropAllowances deletes the matching allowances, stored or not. Locked.
func (b *Broker) dropAllowances(matches func(store.Allowance) bool) (err error) {
	for a := range b.allowances {
		if matches(a) {
			delete(b.allowances, a)
			err = errors.Join(err, b.erase(a))
		}
	}
	for _, s := range b.sessions {
		maps.DeleteFunc(s.allowances, func(a store.Allowance, _ bool) bool { return matches(a) })
	}
	return err
}
