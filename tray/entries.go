package tray

import (
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/installer/autostart"
	"tabwarden/tray/desktop"
	"tabwarden/tray/window"
	"tabwarden/tray/words"
)

// entries is what the menu shows of a state, section by section.
type entries struct {
	status, waiting, moreWaiting, running, moreRunning, open, pause, app, atLogin, quit []entry
}

func (t *tray) entries(state control.State) entries {
	var e entries
	_, status := words.Status(state)
	e.status = []entry{{key: "status", label: status}}

	for _, c := range state.Confirmations[:min(len(state.Confirmations), maxWaiting)] {
		e.waiting = append(e.waiting, t.requestEntry(state, c))
	}
	e.moreWaiting = t.overflow(len(state.Confirmations)-maxWaiting, window.NeedsYou)

	running, stopped := byUrgency(state.Profiles)
	for _, profile := range running[:min(len(running), maxRunning)] {
		e.running = append(e.running, t.profileEntry(profile))
	}
	e.moreRunning = t.overflow(len(running)-maxRunning, window.Profiles)
	e.open = []entry{t.openEntry(stopped)}

	e.pause = []entry{{label: words.T("Pause everything"), run: doing(t, control.Pause, control.Scope{})}}
	if state.Paused {
		e.pause = []entry{{label: words.T("Resume everything"), run: doing(t, control.Resume, control.Scope{})}}
	}
	e.app = []entry{
		{label: words.T("Copy MCP config"), run: t.copyConfig},
		{label: words.T("Open Tabwarden"), run: t.opening(window.Landing)},
	}
	e.atLogin = []entry{{label: words.T("Start at login"), checked: autostart.Enabled(), run: t.toggleAtLogin}}
	e.quit = []entry{{label: words.T("Quit"), run: t.quitForGood}}
	return e
}

// byUrgency returns the profiles that the person may want to rein in or release, those with agents
// or a hold on them first, and those that can be opened.
func byUrgency(profiles []control.Profile) (running, stopped []control.Profile) {
	var quiet []control.Profile
	for _, profile := range profiles {
		switch {
		case len(profile.Agents) > 0 || profile.Paused || profile.Killed:
			running = append(running, profile)
		case profile.State != model.Stopped:
			quiet = append(quiet, profile)
		}
		if window.CanOpen(profile) {
			stopped = append(stopped, profile)
		}
	}
	return slices.Concat(running, quiet), stopped
}

func (t *tray) requestEntry(state control.State, c control.Confirmation) entry {
	question := words.Ask(state, c)
	request := entry{key: c.Ref, label: question.Headline, children: []entry{{label: question.Meaning}}}
	for _, line := range question.Lines() {
		request.children = append(request.children, entry{label: words.Clip(line, 90)})
	}
	if c.Tab != "" {
		request.children = append(request.children, entry{label: words.T("Show"), run: t.showing(control.ShowTab, c.Tab)})
	}
	for _, choice := range c.Choices {
		answer := entry{label: words.Answer(c, choice), run: doing(t, control.Confirm, control.Answer{Ref: c.Ref, Choice: choice})}
		if words.NeedsInput(c, choice) {
			answer = entry{label: words.T("Answer in the window…"), run: t.opening(window.NeedsYou)}
		}
		request.children = append(request.children, answer)
	}
	return request
}

func (t *tray) profileEntry(profile control.Profile) entry {
	name, scope := control.Name{Name: profile.Name}, control.Scope{Profile: profile.Name}
	hold := entry{label: words.T("Pause"), run: doing(t, control.Pause, scope)}
	kill := entry{label: words.T("Kill automation"), run: doing(t, control.Kill, name)}
	show := entry{label: words.T("Show"), run: t.showing(control.ShowProfile, profile.Name)}
	stop := entry{label: words.T("Stop"), run: doing(t, control.StopProfile, name)}
	note := words.Agents(profile.Agents)
	if profile.Paused || profile.Killed {
		hold, note = entry{label: words.T("Resume"), run: doing(t, control.Resume, scope)}, words.T("Paused")
	}
	if profile.Killed {
		kill.run, note = nil, words.T("Automation killed")
	}
	if profile.State != model.Running {
		show.run = nil
	}
	if !window.CanStop(profile) {
		stop.run = nil
	}
	return entry{key: profile.Name, label: words.Clip(words.Join(words.Profile(profile), note), 70), children: []entry{hold, kill, show, stop}}
}

func (t *tray) openEntry(stopped []control.Profile) entry {
	// The fixed line comes first, because lines that are added later go to the end.
	open := entry{label: words.T("Open a profile"), children: []entry{{label: words.T("All profiles…"), run: t.opening(window.Profiles)}}}
	for _, profile := range stopped[:min(len(stopped), maxStopped)] {
		open.children = append(open.children, entry{
			key: profile.Name, label: words.Profile(profile), run: doing(t, control.OpenProfile, control.Name{Name: profile.Name}),
		})
	}
	return open
}

func (t *tray) overflow(count int, view window.View) []entry {
	if count <= 0 {
		return nil
	}
	return []entry{{key: "more", label: words.T("%d more…", count), run: t.opening(view)}}
}

func (t *tray) opening(view window.View) func() {
	return func() {
		desktop.YieldFocus()
		t.presenter.open(view)
	}
}

func (t *tray) copyConfig() {
	config, err := window.StdioConfig(t.home, "")
	if err == nil {
		err = desktop.Copy(config)
	}
	t.report(err)
}

func (t *tray) toggleAtLogin() {
	err := autostart.Set(t.home, !autostart.Enabled())
	t.icon.redraw()
	t.report(err)
}

// quitForGood also keeps agents from starting the app again behind the person's back.
func (t *tray) quitForGood() {
	t.report(t.home.HoldStart(home.HoldQuit))
	t.quit()
}
