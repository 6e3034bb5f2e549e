package window

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/jpeg"
	"maps"
	"net/url"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

const (
	thumbnailInterval = 2 * time.Second
	// maxTabLines keeps one workspace with many tabs from filling the view.
	maxTabLines   = 12
	tabLineHeight = 30
)

// workspaceCard is all that a workspace's card shows.
type workspaceCard struct {
	control.Workspace
	profile string
	// held says what holds the workspace, if a pause or kill of something larger does.
	held   string
	leases []string
}

type workspacesView struct {
	ui   *UI
	list *kit.List[workspaceCard]
	// pictures are by workspace.
	pictures map[string]*livePicture
}

type livePicture struct {
	*kit.Thumbnail
	of      control.Tab
	loading bool
}

func (ui *UI) workspacesPage(ctx context.Context) page {
	v, body := &workspacesView{ui: ui, pictures: map[string]*livePicture{}}, kit.NewSlot()
	v.list = kit.NewList(132, v.card)
	v.list.Widget.HideSeparators = true
	v.list.Height = func(w workspaceCard) float32 {
		return max(140, 91+tabLineHeight*float32(min(len(w.Tabs), maxTabLines+1)))
	}
	draw := func() {
		v.list.Set(workspaceCards(ui.state))
		body.Draw(len(ui.state.Workspaces) == 0, func() kit.Object {
			if len(ui.state.Workspaces) == 0 {
				return kit.Empty(kit.Browser, words.T("No agent is working"), words.T("Each task gets its own group of tabs. It appears here as soon as an agent opens a page."))
			}
			return v.list.Widget
		})
	}
	ui.after(ctx, 0, v.refreshPictures)
	ui.every(ctx, thumbnailInterval, func() { draw(); v.refreshPictures() })
	return page{draw: draw, content: titled(words.T("Workspaces"), words.T("What each agent is doing, and in which tabs."), framed(body))}
}

func workspaceCards(state control.State) (cards []workspaceCard) {
	for _, w := range state.Workspaces {
		card := workspaceCard{Workspace: w, profile: words.ProfileNamed(state, w.Profile), held: largerHold(state, w)}
		for _, tab := range w.Tabs {
			lease := words.T("Not held")
			if tab.Holder != "" {
				lease = words.Join(words.Agent(tab.Holder), words.Span(time.Since(tab.HeldSince)))
			}
			card.leases = append(card.leases, lease)
		}
		cards = append(cards, card)
	}
	return cards
}

func largerHold(state control.State, w control.Workspace) string {
	switch {
	case state.Paused:
		return words.T("Everything is paused")
	case slices.ContainsFunc(state.Profiles, func(p control.Profile) bool { return p.Name == w.Profile && (p.Paused || p.Killed) }):
		return words.T("The profile is on hold")
	case slices.ContainsFunc(state.Clients, func(c control.Client) bool { return c.Name == w.Client && c.Paused }):
		return words.T("The agent is paused")
	}
	return ""
}

func (v *workspacesView) card(w workspaceCard) kit.Object {
	ui, name := v.ui, control.Name{Name: w.Ref}
	task := cmp.Or(words.Clip(w.Task, 120), words.T("Untitled task"))
	state := kit.Pill(kit.Faint, words.T("Idle"))
	switch {
	case w.held != "":
		state = kit.Pill(kit.Caution, w.held)
	case w.Paused:
		state = kit.Pill(kit.Caution, words.T("Paused"))
	case w.Working:
		state = kit.Pill(kit.Good, words.T("Working"))
	}
	about := words.Join(words.Agent(w.Client), w.profile, words.N(len(w.Tabs), "%d tab", "%d tabs"))
	if w.Queued > 0 {
		about = words.Join(about, words.N(w.Queued, "%d request queued", "%d requests queued"))
	}
	more := kit.MenuButton(words.T("More"),
		fyne.NewMenuItem(words.T("Take back the tabs"), ui.doing(op(ui, control.TakeBack, name))),
		fyne.NewMenuItem(words.T("End…"), ui.askFirst(words.T("End “%s”?", task),
			words.T("The tabs that the agent opened will close, with anything unsaved in them. Tabs that you shared stay open."),
			words.T("End workspace"), op(ui, control.EndWorkspace, name))))
	hold := kit.If(w.held == "", ui.holdButton(control.Scope{Workspace: w.Ref}, w.Paused))
	head := kit.Row(8, kit.Grow(kit.Column(1, kit.Heading(task), kit.Small(about))), state, hold, more)

	tabs := kit.Column(0)
	for i, tab := range w.Tabs[:min(len(w.Tabs), maxTabLines)] {
		tabs.Add(v.tabLine(tab, w.leases[i]))
	}
	if hidden := len(w.Tabs) - maxTabLines; hidden > 0 {
		tabs.Add(kit.Pad(6, 0, kit.Small(words.T("%d more…", hidden))))
	}
	return kit.Inset(0, 0, 6, 0, kit.Panel(kit.Pad(14, 14, kit.TopRow(16, v.picture(w.Ref).Frame, kit.Grow(kit.Column(7, head, kit.Divider(), tabs))))))
}

func (v *workspacesView) tabLine(tab control.Tab, lease string) kit.Object {
	if tab.Shared {
		lease = words.Join(words.T("Shared by you"), lease)
	}
	show := kit.NewButton(words.T("Show"), v.ui.doing(v.ui.showing(control.ShowTab, tab.Ref))).Quiet().
		Face(kit.Pad(6, 8, kit.Body(words.T("Show")).Tint(kit.Brand)))
	return kit.Row(8, kit.Icon(kit.Globe, kit.Faint, 14), kit.Grow(kit.Body(words.Join(words.Clip(tab.Title, 60), hostOf(tab.URL)))), kit.Small(lease), show)
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return words.Site(parsed.Host)
}

func (v *workspacesView) picture(workspace string) *livePicture {
	if v.pictures[workspace] == nil {
		v.pictures[workspace] = &livePicture{Thumbnail: kit.NewThumbnail(168, 105)}
	}
	return v.pictures[workspace]
}

// refreshPictures takes only one picture of a tab in which nothing happens.
func (v *workspacesView) refreshPictures() {
	maps.DeleteFunc(v.pictures, func(ref string, _ *livePicture) bool {
		return !slices.ContainsFunc(v.ui.state.Workspaces, func(w control.Workspace) bool { return w.Ref == ref })
	})
	for _, w := range v.list.InSight() {
		picture := v.picture(w.Ref)
		if len(w.Tabs) == 0 || picture.loading {
			continue
		}
		if newest := w.Tabs[len(w.Tabs)-1]; w.Working || newest != picture.of {
			picture.loading = true
			v.ui.loadThumbnail(newest.Ref, picture.Thumbnail, func(err error) {
				if picture.loading = false; err == nil {
					picture.of = newest
				}
			})
		}
	}
}

// loadThumbnail fills a frame with a picture of a tab. Where there is none to be had, it stays as it is.
func (ui *UI) loadThumbnail(tab string, into *kit.Thumbnail, done func(error)) {
	var picture image.Image
	ui.start(func(ctx context.Context) error {
		data, err := client.Do(ctx, ui.broker, control.Thumbnail, control.Name{Name: tab})
		if err == nil {
			picture, err = jpeg.Decode(bytes.NewReader(data))
		}
		return err
	}, func(err error) {
		if err == nil {
			into.Set(picture)
		}
		done(err)
	})
}
