package window

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// ownsBrowser reports whether we start and stop a profile's browser. The person starts the others.
func ownsBrowser(p control.Profile) bool { return p.Kind == model.Managed || p.Kind == model.AdsPower }

// CanOpen reports whether a profile's browser can be started now.
func CanOpen(p control.Profile) bool { return ownsBrowser(p) && p.State == model.Stopped }

// CanStop reports whether a profile's browser can be closed now.
func CanStop(p control.Profile) bool { return ownsBrowser(p) && p.State == model.Running }

func (ui *UI) profilesPage(context.Context) page {
	list, body, search := kit.NewList(52, ui.profileRow), kit.NewSlot(), kit.NewEntry(words.T("Search profiles"), "")
	draw := func() {
		var found []control.Profile
		for _, p := range ui.state.Profiles {
			if matches(search.Text, p.Name, p.DisplayName, p.Group, p.Browser, kindName(p.Kind), words.Agents(p.Agents)) {
				found = append(found, p)
			}
		}
		list.Set(found)
		body.Draw([]bool{len(ui.state.Profiles) == 0, len(found) == 0}, func() kit.Object {
			switch {
			case len(ui.state.Profiles) == 0:
				return kit.Empty(kit.Person, words.T("No profiles yet"), words.T("A profile is a browser with its own logins. Connect the one you already use, or make a separate one for agents."),
					kit.NewButton(words.T("Connect my browser"), ui.visiting(GetStarted)))
			case len(found) == 0:
				return kit.Empty(kit.Search, words.T("No profile matches"), words.T("Search looks at names, groups, kinds and agents."))
			}
			head := profileColumns(kit.Small(words.T("Profile")), kit.Small(words.T("Group")), kit.Small(words.T("State")), kit.Small(words.T("Working in it")), kit.Row(0))
			return kit.Panel(kit.Above(kit.Column(0, kit.Pad(9, 0, head), kit.Divider()), kit.Pad(2, 1, list.Widget)))
		})
	}
	search.OnChanged = func(string) { list.Widget.ScrollToOffset(0); draw() }
	return page{draw: draw, content: titled(words.T("Profiles"), words.T("The browsers that agents can work in."), framed(body),
		kit.Width(200, search), kit.NewButton(words.T("New profile"), ui.askNewProfile).With(kit.Plus).Solid(kit.Brand))}
}

// matches reports whether each word of a search is in one of the texts.
func matches(search string, texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(all, word) {
			return false
		}
	}
	return true
}

func profileColumns(name, group, state, agents, actions kit.Object) kit.Object {
	return kit.Inset(0, 10, 0, 14, kit.Row(12, kit.Grow(name), kit.Width(84, group), kit.Width(136, state), kit.Width(116, agents), kit.Width(136, actions)))
}

func (ui *UI) profileRow(p control.Profile) kit.Object {
	glyphs := map[model.ProfileKind]kit.Glyph{model.Personal: kit.Person, model.Managed: kit.Shield, model.AdsPower: kit.Browser, model.Attached: kit.Code}
	tone, name := kit.Faint, control.Name{Name: p.Name}
	if p.State == model.Running {
		tone = kit.Brand
	}
	browser, _, _ := strings.Cut(p.Browser, ".") // the major version is enough
	var main kit.Object
	switch {
	case p.Paused || p.Killed || p.State == model.Running:
		main = ui.holdButton(control.Scope{Profile: p.Name}, p.Paused || p.Killed)
	case CanOpen(p):
		main = kit.NewButton(words.T("Open"), ui.doing(op(ui, control.OpenProfile, name)))
	}
	return profileColumns(
		kit.Row(10, kit.Tile(glyphs[p.Kind], tone, 32), kit.Grow(kit.Caption(words.Profile(p), words.Join(kindName(p.Kind), words.Name(browser))))),
		kit.Muted(words.Name(p.Group)), kit.Row(0, ui.profileState(p)), kit.Body(words.Agents(p.Agents)),
		kit.Row(4, kit.Space(), main, kit.MenuButton(words.T("More"), ui.profileMenu(p)...)))
}

func (ui *UI) profileState(p control.Profile) kit.Object {
	switch {
	case p.Killed:
		return kit.Pill(kit.Bad, words.T("Automation killed"))
	case p.Paused:
		return kit.Pill(kit.Caution, words.T("Paused"))
	case p.State == model.Running:
		return kit.Pill(kit.Good, words.T("Running"))
	case p.State == model.Starting:
		return kit.Pill(kit.Brand, words.T("Starting"))
	case p.State == model.Stopping:
		return kit.Pill(kit.Brand, words.T("Stopping"))
	case p.Problem != "":
		explain := func() { ui.inform(words.T("%s did not start", words.Profile(p)), words.Clip(p.Problem, 600)) }
		return kit.NewButton(words.T("Did not start"), explain).Quiet().Face(kit.Pill(kit.Bad, words.T("Did not start")+" ›"))
	case !ownsBrowser(p):
		return kit.Pill(kit.Faint, words.T("Not connected"))
	}
	return kit.Pill(kit.Faint, words.T("Stopped"))
}

func (ui *UI) profileMenu(p control.Profile) (items []*fyne.MenuItem) {
	name := control.Name{Name: p.Name}
	offer := func(possible bool, label string, action func()) {
		if possible {
			items = append(items, fyne.NewMenuItem(label, action))
		}
	}
	offer(p.State == model.Running, words.T("Show"), ui.doing(ui.showing(control.ShowProfile, p.Name)))
	offer(CanStop(p), words.T("Stop"), ui.doing(op(ui, control.StopProfile, name)))
	offer(p.State != model.Running && !p.Paused && !p.Killed, words.T("Pause"), ui.doing(op(ui, control.Pause, control.Scope{Profile: p.Name})))
	offer(!p.Killed, words.T("Kill automation"), ui.doing(op(ui, control.Kill, name)))
	offer(p.Kind != model.AdsPower, words.T("Rename…"), func() { ui.askLabel(p) })
	offer(p.Kind != model.AdsPower, words.T("Remove…"), ui.removing(p))
	return items
}

func kindName(kind model.ProfileKind) string {
	switch kind {
	case model.Personal:
		return words.T("Personal")
	case model.Managed:
		return words.T("Managed")
	case model.Attached:
		return words.T("Attached")
	}
	return "AdsPower"
}

func (ui *UI) askNewProfile() {
	name, group := kit.NewEntry(words.T("For example: Shop 7"), ""), kit.NewEntry(words.T("Optional"), "")
	inAdsPower := kit.NewCheck(words.T("Make it in AdsPower"), false, nil)
	ui.ask(form{
		title: words.T("New profile"), explanation: words.T("A separate browser with its own logins. Open it to sign in to the sites that agents should use."),
		fields: []kit.Object{kit.Field(words.T("Name"), name), kit.Field(words.T("Group"), group), kit.If(ui.state.AdsPower.Connected, inAdsPower.Object)},
		action: words.T("Create"),
		submit: func() job {
			return op(ui, control.CreateProfile, control.NewProfile{Name: name.Value(), Group: group.Value(), AdsPower: inAdsPower.Checked})
		},
	})
}

func (ui *UI) askLabel(p control.Profile) {
	name, group := kit.NewEntry("", p.Name), kit.NewEntry(words.T("Optional"), p.Group)
	if p.DisplayName != "" {
		name.Text = p.DisplayName
	}
	before := name.Value()
	ui.ask(form{
		title: words.T("Rename %s", words.Profile(p)), explanation: words.T("Agents find a profile by its name. An agent that may use a group may use every profile in it."),
		fields: []kit.Object{kit.Field(words.T("Name"), name), kit.Field(words.T("Group"), group)},
		action: words.T("Save"),
		submit: func() job {
			label := control.Label{Profile: p.Name, Group: new(group.Value())}
			if name.Value() != before {
				label.Name = new(name.Value())
			}
			return op(ui, control.LabelProfile, label)
		},
	})
}

func (ui *UI) removing(p control.Profile) func() {
	loss, action := words.T("Tabwarden forgets this profile and what agents were allowed in it. The browser and its logins stay as they are."), words.T("Remove")
	if p.Kind == model.Managed {
		loss, action = words.T("This deletes the profile's logins, cookies, history and bookmarks from this computer. It cannot be undone."), words.T("Delete for good")
	}
	return ui.askFirst(words.T("Remove %s?", words.Profile(p)), loss, action, op(ui, control.RemoveProfile, control.Name{Name: p.Name}))
}
