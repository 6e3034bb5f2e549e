package broker

import (
	"cmp"
	"errors"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// hold returns why a session's work in a profile and workspace must not go on, or nil. Either of
// the two may be nil. Locked.
func (b *Broker) hold(s *session, p *profile, w *workspace) error {
	if err := b.personHold(s, p, w); err != nil {
		return err
	}
	if p != nil && p.KilledByAgent {
		return model.Fail(model.EndpointKilled, "An agent killed automation in %s. Lift that with resume_browser_endpoint.", p.Name)
	}
	for ; w != nil; w = b.workspaces[w.Parent] {
		if w.Stopped && w.Ending == "" {
			return model.Fail(model.Paused, "An agent stopped workspace %s. Lift that with resume_workspace_automation.", w.Ref)
		}
	}
	return nil
}

// personHold is the part of hold that only the person can lift. Locked.
func (b *Broker) personHold(s *session, p *profile, w *workspace) error {
	switch {
	case s.client.Revoked:
		return errRevoked(s.client)
	case p != nil && p.Killed:
		return model.Fail(model.EndpointKilled, "The person killed automation in %s. Only they can resume it: stop and tell them.", p.Name)
	case b.settings[pausedSetting] != "":
		return errPaused("all agents")
	case s.client.Paused:
		return errPaused(s.Client)
	case p != nil && p.Paused:
		return errPaused(p.Name)
	}
	for ; w != nil; w = b.workspaces[w.Parent] {
		if w.Paused && w.Ending == "" {
			return errPaused("workspace " + w.Ref)
		}
	}
	return nil
}

// holdOnNewWork also refuses a session that would leave a paused workspace for a fresh one. Locked.
func (b *Broker) holdOnNewWork(s *session, p *profile) error {
	return cmp.Or(b.pauseInAnyWorkspace(s), b.hold(s, p, nil))
}

// pauseInAnyWorkspace fails if the person has paused a workspace of the session's. Locked.
func (b *Broker) pauseInAnyWorkspace(s *session) error {
	for _, w := range b.workspaces {
		if w.Paused && w.Ending == "" && s.owns(w) {
			return errPaused("workspace " + w.Ref)
		}
	}
	return nil
}

func errPaused(what string) error {
	return model.Fail(model.Paused, "The person paused %s. Only they can resume: stop and tell them.", what)
}

// SetPaused pauses or resumes for the person. Resuming a profile also lifts a kill.
func (b *Broker) SetPaused(scope control.Scope, paused bool) error {
	return b.locked(func() error { return b.setPaused(scope, paused) })
}

// setPaused takes hold even where it cannot be stored. Locked.
func (b *Broker) setPaused(scope control.Scope, paused bool) error {
	verb, flag := "resumed ", ""
	if paused {
		verb, flag = "paused ", flagSet
	}
	switch scope {
	case control.Scope{}:
		b.auditPerson("", verb+"everything")
		b.settings[pausedSetting] = flag
		return b.save(store.Setting{Name: pausedSetting, Value: flag})
	case control.Scope{Workspace: scope.Workspace}:
		w, err := b.activeWorkspace(scope.Workspace)
		if err != nil {
			return err
		}
		w.Paused, w.Stopped = paused, w.Stopped && paused
		b.auditPerson(w.profile.Name, verb+"workspace "+w.Ref)
		b.endIfEmpty(w)
		return b.saveWorkspace(w)
	case control.Scope{Client: scope.Client}:
		c, err := b.knownClient(scope.Client)
		if err != nil {
			return err
		}
		c.Paused = paused
		b.auditPerson("", verb+c.Name)
		return b.save(c.Client)
	case control.Scope{Profile: scope.Profile}:
		p, err := b.profileNamed(scope.Profile)
		if err != nil {
			return err
		}
		p.Paused, p.Killed, p.KilledByAgent = paused, p.Killed && paused, p.KilledByAgent && paused
		b.auditPerson(p.Name, verb+"the profile")
		return b.save(p.Profile)
	}
	return model.Fail(model.InvalidArgument, "Name one workspace, client or profile, or none for everything.")
}

// resumeAllIn lifts what the extension's popup shows as paused. Locked.
func (b *Broker) resumeAllIn(p *profile) error {
	err := b.setPaused(control.Scope{Profile: p.Name}, false)
	if b.settings[pausedSetting] != "" {
		err = errors.Join(err, b.setPaused(control.Scope{}, false))
	}
	return err
}

// Kill stops all automation in a profile and detaches from its tabs, until the person resumes it.
func (b *Broker) Kill(name string) error {
	return b.locked(func() error {
		p, err := b.profileNamed(name)
		if err != nil {
			return err
		}
		p.Killed = true
		b.auditPerson(p.Name, "killed automation")
		for _, t := range p.tabs {
			b.restIfShutOut(t)
		}
		return b.save(p.Profile)
	})
}
