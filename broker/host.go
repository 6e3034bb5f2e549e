package broker

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/control"
)

// host is the broker's side of one tab's page.
type host struct {
	b   *Broker
	tab *tab
}

func (h host) ReserveRefs(next int) {
	_ = h.b.locked(func() error {
		if next > h.tab.NextRef && !h.tab.gone {
			h.tab.NextRef = next
			logged(h.b.store.Put(h.tab.Tab))
		}
		return nil
	})
}

func (h host) NewObservation() string {
	return get(h.b, func() string { return h.b.newRef(observationRef) })
}

func (h host) GuardsDocuments() bool {
	return get(h.b, func() bool { return h.b.restricts(h.tab.profile) })
}

func (h host) AdmitDocument(ctx context.Context, url string) error {
	var s *session
	var ticket *Ticket
	_ = h.b.locked(func() error {
		t := h.tab
		if len(t.calls) > 0 {
			ticket = t.calls[0]
		}
		// The rules are for agents: between their calls, a shared tab goes where the person takes it.
		if t.workspace != nil && !t.HandedOver && (t.SharedSite == "" || ticket != nil || t.working) {
			s = t.workspace.owner
		}
		if ticket != nil {
			s = ticket.session
		}
		return nil
	})
	if s == nil {
		return nil
	}
	return h.b.admitSite(ctx, ticket, s, h.tab.profile, url)
}

func (h host) MayRead(url string) bool {
	return get(h.b, func() bool {
		t := h.tab
		if len(t.calls) > 0 {
			return h.b.mayRead(t.calls[0].session, t.profile, url)
		}
		return t.workspace == nil || h.b.mayRead(t.workspace.owner, t.profile, url)
	})
}

func (h host) CreateFile(name string) (*os.File, error) {
	file, err := h.b.openFolders().Create(h.fillIn(name, ""))
	if err == nil {
		h.b.update(func() { h.b.auditTab(h.tab, eventFile, "saved "+file.Name()) })
	}
	return file, err
}

func (h host) KeepDownload(path, saveAs string) (string, error) {
	if saveAs == "" || strings.HasSuffix(filepath.ToSlash(saveAs), "/") {
		saveAs += "{name}"
	}
	kept, err := h.b.openFolders().MoveIn(path, h.fillIn(saveAs, filepath.Base(path)))
	if err == nil {
		h.b.update(func() { h.b.auditTab(h.tab, eventFile, "downloaded "+kept) })
	}
	return kept, err
}

func (h host) fillIn(saveAs, name string) string {
	return strings.NewReplacer("{profile}", h.b.rowOf(h.tab.profile).Name, "{name}", name).Replace(saveAs)
}

func (h host) StopPressed() {
	h.b.update(func() {
		if w := h.tab.workspace; w != nil {
			logged(h.b.setPaused(control.Scope{Workspace: w.Ref}, true))
		}
	})
}
