package window

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2/container"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// pickerRows is how many profiles the picker shows before it scrolls and offers a search.
const pickerRows = 4

// accessPicker chooses the profiles and groups to grant to a client.
type accessPicker struct {
	ui      *UI
	content kit.Object

	candidates    []control.Grant
	chosen        map[control.Grant]bool
	scripts, data *kit.Check
}

func (ui *UI) newAccessPicker(client string) *accessPicker {
	p := &accessPicker{
		ui: ui, candidates: grantCandidates(ui.state, client), chosen: map[control.Grant]bool{},
		scripts: kit.NewCheck(words.T("Also let it run scripts"), false, nil),
		data:    kit.NewCheck(words.T("Also let it read cookies, storage, history and bookmarks"), false, nil),
	}
	const rowHeight = 27
	list := kit.NewList(rowHeight, func(g control.Grant) kit.Object {
		return kit.Pad(0, 10, kit.NewCheck(grantSubject(ui.state, g), p.chosen[g], func(on bool) { p.chosen[g] = on }).Object)
	})
	list.Widget.HideSeparators = true
	list.Set(p.candidates)
	search := kit.NewEntry(words.T("Search profiles"), "")
	search.OnChanged = func(text string) {
		list.Set(slices.DeleteFunc(slices.Clone(p.candidates), func(g control.Grant) bool { return !matches(text, grantSubject(ui.state, g)) }))
	}
	height := (rowHeight+4)*min(float32(len(p.candidates)), pickerRows+0.5) - 4
	p.content = kit.Column(6,
		kit.Caption(words.T("Let it use, without asking"), words.T("For any other profile, it asks you first.")),
		kit.If(len(p.candidates) > pickerRows, search),
		kit.Panel(kit.Pad(5, 1, container.NewStack(kit.Strut(0, height), list.Widget))),
		kit.Column(0, p.scripts.Object, p.data.Object))
	return p
}

// grantCandidates lists each group and then each profile.
func grantCandidates(state control.State, client string) []control.Grant {
	var groups, profiles []control.Grant
	for _, p := range state.Profiles {
		if group := (control.Grant{Client: client, Group: p.Group}); p.Group != "" && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
		profiles = append(profiles, control.Grant{Client: client, Profile: p.Name})
	}
	return append(groups, profiles...)
}

func grantSubject(state control.State, g control.Grant) string {
	if g.Group != "" {
		return words.T("Every profile in “%s”", words.Name(g.Group))
	}
	return words.ProfileInFull(state, g.Profile)
}

func (p *accessPicker) ticked() []control.Grant {
	return slices.DeleteFunc(slices.Clone(p.candidates), func(g control.Grant) bool { return !p.chosen[g] })
}

// grants is the job that gives what is ticked.
func (p *accessPicker) grants() job {
	var jobs []job
	for _, g := range p.ticked() {
		g.Scripts, g.Data = p.scripts.Checked, p.data.Checked
		jobs = append(jobs, op(p.ui, control.SetGrant, g))
	}
	return inTurn(jobs...)
}

func (ui *UI) askGrant(client string) {
	if len(ui.state.Profiles) == 0 {
		ui.inform(words.T("No profiles yet"), words.T("A profile is a browser with its own logins. Connect the one you already use, or make a separate one for agents."))
		return
	}
	access := ui.newAccessPicker(client)
	ui.ask(form{
		title: words.T("Give %s access", words.Agent(client)), explanation: words.T("It will be able to open pages and act in them, signed in as you are there."),
		fields: []kit.Object{access.content}, action: words.T("Allow"),
		submit: func() job {
			if len(access.ticked()) == 0 {
				return func(context.Context) error { return errors.New(words.T("Tick at least one profile.")) }
			}
			return access.grants()
		},
	})
}
