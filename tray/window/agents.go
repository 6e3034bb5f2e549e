package window

import (
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// agentRow is one line of the Agents view. The view is one flat list, so that an agent with
// hundreds of grants costs no more than one with none.
type agentRow struct {
	heading, hint string
	program       *program
	client        *control.Client
	grant         *control.Grant
	allowance     *control.Allowance
	// title and note are what the row says of a client, grant or allowance.
	title, note string
}

func (ui *UI) agentsPage(ctx context.Context) page {
	programs := ui.findPrograms()
	list := kit.NewList(30, func(row agentRow) kit.Object { return ui.agentRow(programs, row) })
	list.Widget.HideSeparators = true
	list.Height = func(row agentRow) float32 {
		switch {
		case row.heading != "":
			return 38
		case row.client != nil || row.program != nil:
			return 62
		}
		return 32
	}
	draw := func() { list.Set(agentRows(ui.state, programs.found)) }
	ui.every(ctx, time.Minute, draw)
	return page{draw: draw, content: titled(words.T("Agents"), words.T("The AI programs that use Tabwarden, and what each may do."), framed(list.Widget),
		kit.NewButton(words.T("Copy MCP config"), ui.askCopyConfig).With(kit.Copy))}
}

func agentRows(state control.State, found []program) []agentRow {
	rows := []agentRow{{heading: words.T("Your agents")}}
	if len(state.Clients) == 0 {
		rows = append(rows, agentRow{hint: words.T("None yet. Connect one below, or paste the MCP config into any other.")})
	}
	for _, c := range state.Clients {
		rows = append(rows, agentRow{title: words.Agent(c.Name), note: clientNote(c), client: &control.Client{
			Name: c.Name, Remote: c.Remote, Connected: c.Connected, Paused: c.Paused, Revoked: c.Revoked,
		}})
		for _, g := range c.Grants {
			rows = append(rows, agentRow{grant: &g, title: grantSubject(state, g), note: grantNote(g)})
		}
		for _, a := range c.Allowances {
			rows = append(rows, agentRow{allowance: &a, title: allowanceTitle(a), note: words.Join(words.T("Always allowed"), words.ProfileNamed(state, a.Profile))})
		}
	}
	rows = append(rows, agentRow{heading: words.T("Found on this computer")})
	if len(found) == 0 {
		rows = append(rows, agentRow{hint: words.T("None of Claude, Codex, Cursor, VS Code, Gemini CLI or Hermes is installed.")})
	}
	for _, p := range found {
		rows = append(rows, agentRow{program: &p})
	}
	return rows
}

func clientNote(c control.Client) string {
	var seen, where, tools string
	switch {
	case c.Connected:
	case c.LastSeen.IsZero():
		seen = words.T("Has not connected yet")
	default:
		seen = words.T("Last seen %s ago", words.Span(time.Since(c.LastSeen)))
	}
	if c.Remote {
		where = words.T("From the internet")
	}
	if len(c.ToolSets) > 0 {
		tools = words.T("Tools: %s", words.Name(strings.Join(c.ToolSets, ", ")))
	}
	return words.Join(seen, where, tools)
}

func grantNote(g control.Grant) string {
	note := words.T("Pages")
	if g.Scripts {
		note = words.Join(note, words.T("Scripts"))
	}
	if g.Data {
		note = words.Join(note, words.T("Cookies and history"))
	}
	return note
}

func allowanceTitle(a control.Allowance) string {
	if a.Kind == control.AskActiveTab {
		return words.Join(words.T("The tab you are on"), words.Site(a.Subject))
	}
	return words.Site(a.Subject)
}

func (ui *UI) agentRow(programs *programs, row agentRow) kit.Object {
	permission := func(glyph kit.Glyph, remove job) kit.Object {
		return kit.Inset(0, 14, 0, 60, kit.Row(8, kit.Icon(glyph, kit.Faint, 16), kit.Grow(kit.Body(row.title)), kit.Small(row.note),
			kit.NewButton(words.T("Take back"), ui.doing(remove)).Quiet()))
	}
	switch {
	case row.heading != "":
		return kit.Inset(10, 0, 0, 0, kit.Row(0, kit.Heading(row.heading)))
	case row.program != nil:
		return kit.Panel(kit.Pad(0, 14, programs.row(*row.program, words.T("Set up to use Tabwarden"))))
	case row.client != nil:
		return kit.Panel(kit.Pad(0, 14, ui.clientLine(*row.client, row.title, row.note)))
	case row.grant != nil:
		return permission(kit.Person, op(ui, control.RemoveGrant, *row.grant))
	case row.allowance != nil:
		return permission(kit.Tick, op(ui, control.RemoveAllowance, *row.allowance))
	}
	return kit.Row(0, kit.Grow(kit.Muted(row.hint)))
}

func (ui *UI) clientLine(c control.Client, title, note string) kit.Object {
	glyph, name := kit.Agent, control.Name{Name: c.Name}
	if c.Remote {
		glyph = kit.Cloud
	}
	who := kit.Grow(kit.Caption(title, note))
	if c.Revoked {
		return kit.Row(12, kit.Tile(glyph, kit.Faint, 34), who, kit.Pill(kit.Bad, words.T("Revoked")),
			kit.NewButton(words.T("Admit again"), ui.doing(op(ui, control.AddClient, name))))
	}
	var state kit.Object
	switch {
	case c.Paused:
		state = kit.Pill(kit.Caution, words.T("Paused"))
	case c.Connected:
		state = kit.Pill(kit.Good, words.T("Connected"))
	}
	revoke := ui.askFirst(words.T("Revoke %s?", title), words.T("It loses its tokens and all that you allowed it, and is refused until you admit it again."),
		words.T("Revoke"), op(ui, control.RevokeClient, name))
	return kit.Row(12, kit.Tile(glyph, kit.Brand, 34), who, state, kit.Row(6,
		kit.NewButton(words.T("Give access"), func() { ui.askGrant(c.Name) }).With(kit.Plus),
		ui.holdButton(control.Scope{Client: c.Name}, c.Paused),
		kit.MenuButton(words.T("More"), fyne.NewMenuItem(words.T("Revoke…"), revoke))))
}
