package broker

import (
	"crypto/rand"
	"errors"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/store"
)

// load rebuilds the state in memory from the store. Locked.
func (b *Broker) load() error {
	b.settings, b.tokens = map[string]string{}, map[string]store.Token{}
	b.profiles, b.profileNames = map[string]*profile{}, map[string]*profile{}
	b.clients, b.sessions = map[string]*client{}, map[string]*session{}
	b.grants, b.allowances = map[grantKey]store.Grant{}, map[store.Allowance]bool{}
	b.rules = map[ruleKey]control.Verdict{}
	b.workspaces, b.tabs = map[string]*workspace{}, map[string]*tab{}
	err := errors.Join(
		each(b, func(row store.Setting) { b.settings[row.Name] = row.Value }),
		each(b, func(row store.Profile) { b.holdProfile(row).lostAt = time.Now() }),
		each(b, func(row store.Client) { b.holdClient(row) }),
		each(b, func(row store.Token) { b.tokens[row.Digest] = row }),
		each(b, func(row store.Grant) { b.grants[keyOfGrant(row)] = row }),
		each(b, func(row store.Allowance) { b.allowances[row] = true }),
		each(b, func(row store.Rule) { b.rules[ruleKey{row.Site, row.Profile}] = row.Verdict }),
		each(b, func(row store.Folder) { b.folders = append(b.folders, row.Path) }),
		each(b, b.loadSession),
		each(b, b.loadWorkspace),
		each(b, b.loadTab),
	)
	if err != nil {
		return err
	}
	for _, w := range b.workspaces {
		b.endIfEmpty(w)
	}
	newest, err := b.store.Events(control.Filter{Limit: 1})
	if len(newest) > 0 {
		b.lastEvent = newest[0].ID
	}
	if err == nil && b.settings[digestKeySetting] == "" {
		err = b.set(digestKeySetting, rand.Text())
	}
	if err == nil && b.tray {
		err = b.set(trayUsedSetting, flagSet)
	}
	if err != nil {
		return err
	}
	return b.recoverTickets()
}

func each[T store.Row](b *Broker, take func(T)) error {
	rows, err := store.All[T](b.store)
	for _, row := range rows {
		take(row)
	}
	return err
}

// A row whose parent could not be written, as on a full disk, is left out.

func (b *Broker) loadSession(row store.Session) {
	if c := b.clients[row.Client]; c != nil {
		b.holdSession(c, row)
	}
}

func (b *Broker) loadWorkspace(row store.Workspace) {
	if p, owner := b.profiles[row.Profile], b.sessions[row.Owner]; p != nil && owner != nil {
		b.holdWorkspace(p, owner, row)
	}
}

func (b *Broker) loadTab(row store.Tab) {
	p, w := b.profiles[row.Profile], b.workspaces[row.Workspace]
	if p == nil || w == nil && row.SharedSite == "" {
		return
	}
	t := b.holdTab(p, w, row)
	if t.HandedOver && w != nil {
		_, _, err := b.handOver(t, "")
		logged(err)
	}
}
