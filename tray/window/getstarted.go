package window

import (
	"context"
	"os/exec"
	"slices"
	"strconv"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
	"tabwarden/broker/profiles"
	"tabwarden/extension"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

const extensionsPage = "chrome://extensions"

// checklist is the Get started view. Its steps tick themselves, and the first that is not done is open.
type checklist struct {
	ui       *UI
	programs *programs
	// opened is the step that the person chose to look at, if they chose one.
	opened int
	// way is the chosen way to connect a browser.
	way int
}

// progress is what the checklist shows of the state.
type progress struct {
	profile, agent string
	acted          bool
}

func progressOf(state control.State) progress {
	p := progress{acted: state.FirstActionDone}
	if len(state.Profiles) > 0 {
		personal := slices.IndexFunc(state.Profiles, func(p control.Profile) bool { return p.Kind == model.Personal })
		p.profile = state.Profiles[max(personal, 0)].Name
	}
	for _, c := range state.Clients {
		if c.Name != model.ShellClient && !c.Revoked && (c.Connected || !c.LastSeen.IsZero()) {
			p.agent = words.Agent(c.Name)
		}
	}
	return p
}

func (ui *UI) getStartedPage(context.Context) page {
	c, steps := &checklist{ui: ui, programs: ui.findPrograms()}, kit.NewSlot()
	var last progress
	return page{
		content: titled(words.T("Welcome to Tabwarden"), words.T("Three steps, and your AI agent can work in your browser while you stay in charge."), scrolled(steps)),
		draw: func() {
			now := progressOf(ui.state)
			if now != last {
				last, c.opened = now, 0
			}
			steps.Draw([]any{now, c.opened, c.way, c.programs.found}, func() kit.Object { return c.build(now) })
		},
	}
}

func (c *checklist) build(p progress) kit.Object {
	steps := []struct {
		done           bool
		title, summary string
		body           func() kit.Object
	}{
		{p.profile != "", words.T("Connect a browser"), words.T("Agents know it as the profile “%s”.", p.profile), c.browserStep},
		{p.agent != "", words.T("Connect an agent"), words.T("%s is connected.", p.agent), c.agentStep},
		{p.acted, words.T("Give it a first task"), words.T("An agent has worked in your browser."), func() kit.Object { return c.taskStep(p) }},
	}
	cards, open := kit.Column(10), c.opened
	for i, step := range steps {
		number := i + 1
		if open == 0 && !step.done {
			open = number
		}
		marker := kit.Counter(kit.Faint, strconv.Itoa(number), 24)
		switch {
		case step.done:
			marker = kit.Tile(kit.Tick, kit.Good, 24)
		case number == open:
			marker = kit.Counter(kit.Brand, strconv.Itoa(number), 24)
		}
		head := kit.Pad(14, 18, kit.Row(12, marker, kit.Heading(step.title), kit.Grow(kit.Column(0, kit.If(step.done, kit.Muted(step.summary))))))
		if number == open {
			cards.Add(kit.Panel(kit.Column(0, head, kit.Inset(0, 18, 18, 54, step.body()))))
			continue
		}
		choose := func() { c.opened = number; c.ui.redraw() }
		cards.Add(kit.Panel(kit.NewButton(step.title, choose).Quiet().Face(head)))
	}
	if p.acted {
		cards.Add(kit.Notice(kit.Good, kit.Shield, words.T("You are all set. Tabwarden keeps running in the tray when you close this window."),
			kit.NewButton(words.T("See activity"), c.ui.visiting(Activity))))
	}
	return cards
}

func (c *checklist) browserStep() kit.Object {
	ways := kit.Choices([]string{words.T("My own browser"), words.T("A separate profile"), "AdsPower"}, c.way, func(way int) { c.way = way; c.ui.redraw() })
	offer := func(text string, button *kit.Button) kit.Object {
		return kit.Column(12, kit.Body(text).Wrap(), kit.Row(0, button.Solid(kit.Brand)))
	}
	var body kit.Object
	switch c.way {
	case 0:
		body = c.ownBrowser()
	case 1:
		body = offer(words.T("Tabwarden starts a browser of its own, with its own logins, apart from yours. There is nothing to install."),
			kit.NewButton(words.T("New profile"), c.ui.askNewProfile))
	default:
		body = offer(words.T("Keep AdsPower running, and Tabwarden lists its profiles and opens them for agents."),
			kit.NewButton(words.T("Connect AdsPower"), c.ui.askAdsPower))
	}
	return kit.Column(14, kit.Row(0, ways), body)
}

func (c *checklist) ownBrowser() kit.Object {
	folder, err := extension.Install(c.ui.home)
	if err != nil {
		return kit.Notice(kit.Bad, kit.Alert, words.Problem(err))
	}
	numbered := func(number string, text string, below kit.Object) kit.Object {
		return kit.TopRow(8, kit.Width(14, kit.Strong(number).Tint(kit.Brand)), kit.Grow(kit.Column(8, kit.Body(text).Wrap(), below)))
	}
	return kit.Column(12,
		kit.Muted(words.T("Add the Tabwarden extension to Chrome, Edge or Brave. No agent can use your logins until you allow it.")).Wrap(),
		numbered("1", words.T("Paste this into your browser's address bar and press Enter."), kit.Row(8, kit.Grow(kit.Well(kit.Body(extensionsPage))),
			kit.NewButton(words.T("Copy and open my browser"), c.openExtensions).With(kit.Copy).Solid(kit.Brand))),
		numbered("2", words.T("Turn on “Developer mode” on that page, and leave it on."), nil),
		numbered("3", words.T("Click “Load unpacked”, paste this folder and confirm. This step then ticks itself."), c.ui.copyable(folder)),
	)
}

// openExtensions has the person paste the address, because Chrome will not open its own pages for another program.
func (c *checklist) openExtensions() {
	c.ui.system.Copy(extensionsPage)
	browser, err := profiles.FindBrowser(c.ui.state.Config)
	if err == nil {
		err = process.StartDetached(exec.Command(browser, "about:blank"))
	}
	c.ui.complain(err)
}

func (c *checklist) agentStep() kit.Object {
	rows := kit.Column(10)
	for _, p := range c.programs.found {
		rows.Add(c.programs.row(p, words.T("Now quit %s and start it again. This step then ticks itself.", p.title)))
	}
	intro := words.T("These were found on this computer. Connecting one adds Tabwarden to its settings.")
	if len(c.programs.found) == 0 {
		intro = words.T("No agent that Tabwarden knows was found. Install one, such as Claude Desktop, or paste the configuration into another.")
	}
	return kit.Column(14, kit.Muted(intro).Wrap(), rows, kit.Row(8,
		kit.NewButton(words.T("Copy MCP config"), c.ui.askCopyConfig).With(kit.Copy),
		kit.NewButton(words.T("Look again"), c.programs.look).Quiet()))
}

func (c *checklist) taskStep(p progress) kit.Object {
	task := words.T("Use Tabwarden to open example.com and tell me what the page says.")
	if p.profile != "" {
		task = words.T("Use Tabwarden to open example.com in the profile “%s” and tell me what the page says.", p.profile)
	}
	return kit.Column(12, kit.Body(words.T("Send this to your agent:")), c.ui.copyable(task),
		kit.Muted(words.T("If you have not let it use the profile yet, a pop-up asks you in the corner of the screen.")).Wrap())
}
