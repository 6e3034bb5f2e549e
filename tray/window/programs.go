package window

import (
	"context"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/installer/mcpconfig"
	"tabwarden/installer/skill"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// programs is the agent programs that are installed on this computer.
type programs struct {
	ui    *UI
	found []program
}

type program struct {
	id, title string
	// configured is set once the program's settings lead to Tabwarden.
	configured bool
}

func (ui *UI) findPrograms() *programs { return &programs{ui: ui, found: installed(ui.home)} }

func installed(h home.Home) (found []program) {
	for _, c := range mcpconfig.Clients() {
		if c.Found {
			found = append(found, program{id: c.ID, title: c.Title, configured: c.Connected(h)})
		}
	}
	return found
}

func (p *programs) look() {
	p.found = installed(p.ui.home)
	p.ui.redraw()
}

// row offers to connect a program, or to undo that. next says what follows connecting.
func (p *programs) row(found program, next string) kit.Object {
	tone, note := kit.Faint, words.T("Not connected")
	button := kit.NewButton(words.T("Connect"), func() { p.askConnect(found) }).Solid(kit.Brand)
	if found.configured {
		tone, note = kit.Good, next
		button = kit.NewButton(words.T("Disconnect"), func() { p.disconnect(found) })
	}
	return kit.Row(12, kit.Tile(kit.Agent, tone, 34), kit.Grow(kit.Caption(found.title, note)), button)
}

func (p *programs) askConnect(found program) {
	ui, target := p.ui, mcpconfig.Named(found.id)
	access := ui.newAccessPicker(found.id)
	files := kit.Column(2)
	for _, file := range target.Files[:min(len(target.Files), 2)] {
		files.Add(kit.Small(words.Clip(file, 64)))
	}
	if others := len(target.Files) - 2; others > 0 {
		files.Add(kit.Small(words.T("%d more…", others)))
	}
	install := func(context.Context) error {
		server, err := mcpconfig.Stdio(ui.home)
		if err == nil {
			_, err = target.Install(server)
		}
		return err
	}
	ui.ask(form{
		title:       words.T("Connect %s", found.title),
		explanation: words.T("Tabwarden adds itself to the settings of %s. It keeps a backup, and changes nothing else.", found.title),
		fields:      []kit.Object{kit.Well(files), kit.If(len(ui.state.Profiles) > 0, access.content)},
		action:      words.T("Connect"),
		submit: func() job {
			return inTurn(install, op(ui, control.AddClient, control.Name{Name: found.id}), access.grants())
		},
		done: func() {
			p.look()
			ui.toast(kit.Good, words.T("Done. Quit %s and start it again, so that it finds Tabwarden.", found.title))
		},
	})
}

func (p *programs) disconnect(found program) {
	p.ui.start(func(context.Context) error {
		target := mcpconfig.Named(found.id)
		_, err := target.Remove()
		if err == nil {
			_, err = skill.Remove(target) // the command line may have placed it
		}
		return err
	}, func(err error) {
		p.ui.complain(err)
		p.look()
	})
}

// StdioConfig returns the MCP configuration by which a client starts Tabwarden. Without a client's
// name it is the JSON that most programs read.
func StdioConfig(h home.Home, client string) (string, error) {
	server, err := mcpconfig.Stdio(h)
	if err != nil {
		return "", err
	}
	return mcpconfig.Named(client).Print(server)
}

func (ui *UI) askCopyConfig() {
	var known []option
	for _, c := range mcpconfig.Clients() {
		known = append(known, option{c.ID, c.Title})
	}
	var client, config string
	overHTTP := kit.NewCheck(words.T("Use an address and a secret token, for an agent that cannot start programs"), false, nil)
	ui.ask(form{
		title: words.T("Copy MCP config"), explanation: words.T("Paste it where your agent lists its MCP servers, then start the agent again."),
		fields: []kit.Object{kit.Field(words.T("Agent"), chooser(words.T("Any agent (JSON)"), known, &client, func() {})), overHTTP.Object},
		action: words.T("Copy"),
		submit: func() job {
			if overHTTP.Checked {
				return ui.httpConfig(client, &config)
			}
			name := client
			return func(context.Context) (err error) {
				config, err = StdioConfig(ui.home, name)
				return err
			}
		},
		done: func() { ui.copying(config)() },
	})
}

// httpConfig is the job that issues a token to a client and writes the configuration that holds it.
func (ui *UI) httpConfig(client string, config *string) job {
	target, url, name := mcpconfig.Named(client), ui.state.MCPURL, control.Name{Name: client}
	if client == "" {
		name.Name = "http-agent"
	}
	var token string
	return inTurn(op(ui, control.AddClient, name), opInto(ui, control.IssueToken, name, &token), func(context.Context) (err error) {
		*config, err = target.Print(mcpconfig.HTTP(url, token))
		return err
	})
}
