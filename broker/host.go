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
	h.b.quietly(func() {
		if next > h.tab.NextRef && !h.tab.gone {
			h.tab.NextRef = next
			logged(h.b.store.Put(h.tab.Tab))
		}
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
	h.b.quietly(func() {
		// The rules are for agents: between their calls, a shared tab goes where the person takes it.
		t := h.tab
		switch personSteers := t.HandedOver || t.SharedSite != "" && !t.working; {
		case len(t.calls) > 0:
			ticket, s = t.calls[0], t.calls[0].session
		case t.workspace != nil && !personSteers:
			s = t.workspace.owner
		}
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
	kept, err := h.b.openFolders().MoveIn(path, h.downloadName(saveAs, filepath.Base(path)))
	if err == nil {
		h.b.update(func() { h.b.auditTab(h.tab, eventFile, "downloaded "+kept) })
	}
	return kept, err
}

// downloadName is where a download goes. Without a file name, saveAs names its folder.
func (h host) downloadName(saveAs, name string) string {
	if saveAs == "" || strings.HasSuffix(filepath.ToSlash(saveAs), "/") {
		saveAs += "{name}"
	}
	return h.fillIn(saveAs, name)
}

// checkSaveAs refuses, before anything has had its effect, a name under which nothing could be saved.
func (h host) checkSaveAs(saveAs string) error {
	if saveAs == "" {
		return nil
	}
	return h.b.openFolders().CheckNew(h.downloadName(saveAs, "file"))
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
