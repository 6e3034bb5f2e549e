package window

import (
	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

func (ui *UI) connectionsTab() page {
	return cardsTab(func() any { return []any{ui.state.AdsPower, ui.state.Config.AdsPowerURL, ui.state.Remote} }, func() kit.Object {
		return kit.Column(10, ui.adsPowerCard(), ui.remoteCard())
	})
}

func linkState(set, connected bool) kit.Object {
	switch {
	case connected:
		return kit.Pill(kit.Good, words.T("Connected"))
	case set:
		return kit.Pill(kit.Caution, words.T("Not connected"))
	}
	return kit.Pill(kit.Faint, words.T("Off"))
}

func linkProblem(problem string) kit.Object {
	return kit.If(problem != "", kit.Notice(kit.Caution, kit.Alert, words.Clip(problem, 400)))
}

func (ui *UI) adsPowerCard() kit.Object {
	link, set := ui.state.AdsPower, ui.state.Config.AdsPowerURL != ""
	return kit.Card(
		setting("AdsPower", words.T("Keep AdsPower running, and Tabwarden lists its profiles and opens them for agents."), linkState(set, link.Connected),
			kit.If(set, kit.NewButton(words.T("Disconnect"), ui.doing(op(ui, control.SetAdsPower, control.AdsPowerLogin{Off: true})))),
			kit.If(!link.Connected, kit.NewButton(words.T("Connect AdsPower"), ui.askAdsPower))),
		linkProblem(link.Problem))
}

func (ui *UI) askAdsPower() {
	key, address := kit.NewEntry(words.T("Leave empty if AdsPower asks for none"), ""), kit.NewEntry(words.T("Leave empty for the usual one"), ui.state.Config.AdsPowerURL)
	key.Password = true
	ui.ask(form{
		title: words.T("Connect AdsPower"), explanation: words.T("Start AdsPower and open its API page. Copy the key from there."),
		fields: []kit.Object{kit.Field(words.T("API key"), key), kit.Field(words.T("Address"), address)},
		action: words.T("Connect"),
		submit: func() job {
			return op(ui, control.SetAdsPower, control.AdsPowerLogin{URL: address.Value(), Key: key.Value()})
		},
	})
}

func (ui *UI) remoteCard() kit.Object {
	link, button := ui.state.Remote, kit.NewButton(words.T("Pair with a relay"), ui.askPairing)
	if link.Paired {
		button = kit.NewButton(words.T("Unpair…"), ui.askFirst(words.T("Turn off remote access?"),
			words.T("Agents in the cloud lose this computer at once. To pair again you need a new code."), words.T("Unpair"), op(ui, control.Unpair, control.None{})))
	}
	return kit.Card(
		setting(words.T("Remote access"), words.T("Lets agents in the cloud, such as claude.ai or ChatGPT, reach this computer through a relay. They ask you like any other."),
			linkState(link.Paired, link.Connected), button),
		kit.If(link.URL != "", kit.Field(words.T("Address for a custom connector"), ui.copyable(link.URL))),
		linkProblem(link.Problem))
}

func (ui *UI) askPairing() {
	address, code := kit.NewEntry("relay.example.com", ""), kit.NewEntry("XXXX-XXXX-XXXX", "")
	var paired control.Paired
	ui.ask(form{
		title: words.T("Pair with a relay"), explanation: words.T("Whoever runs the relay gives you its address and a code that works once. The relay can see what agents send and read."),
		fields: []kit.Object{kit.Field(words.T("Address"), address), kit.Field(words.T("Code"), code)},
		action: words.T("Pair"),
		submit: func() job {
			return opInto(ui, control.Pair, control.Pairing{URL: address.Value(), Code: code.Value()}, &paired)
		},
		done: func() {
			ui.inform(words.T("Paired"), words.T("claude.ai and ChatGPT need only the address. Other agents need the token too, which is shown only now."),
				kit.Field(words.T("Address"), ui.copyable(paired.URL)), kit.Field(words.T("Token"), ui.copyable(paired.Token)))
		},
	})
}
