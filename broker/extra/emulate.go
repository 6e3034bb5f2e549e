package extra

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

type emulateArgs = model.EmulateArgs

var emulateActions = map[string]row[emulateArgs]{
	"set":    {OnTabs, UseProfile, mutates, "tab", applySettings},
	"block":  {OnTabs, UseProfile, mutates, "tab url", addRule},
	"mock":   {OnTabs, RunScripts, mutates, "tab url", addRule},
	"script": {OnTabs, RunScripts, mutates, "tab script", addScript},
	"send":   {OnTabs, RunScripts, mutates, "tab name", sendMessage},
	"status": {OnTabs, UseProfile, reads, "tab", emulationStatus},
	"reset":  {OnTabs, UseProfile, mutates, "tab", resetEmulation},
}

// Emulate checks a call of browser_emulate.
func Emulate(args model.EmulateArgs) (Action, error) {
	if _, err := parseHeaders(args.Headers); err != nil {
		return Action{}, err
	}
	if (args.Latitude == nil) != (args.Longitude == nil) {
		return Action{}, invalid("A location has two parts. Give both latitude and longitude.")
	}
	given := map[string]bool{"tab": args.Tab != "", "url": args.URL != "", "script": args.Script != "", "name": args.Name != ""}
	action, err := plan(emulateActions, args.Action, args, given, Action{Tabs: oneTab(args.Tab)})
	// A header can change what a request does, as a script could.
	if len(args.Headers) > 0 {
		action.Permission = RunScripts
	}
	return action, err
}

// emulation is all that browser_emulate has put in force in a tab. Its maps and slices are replaced
// and never changed, so a copy can be read without a lock.
type emulation struct {
	// settings describes each setting in force, by its name.
	settings          map[string]string
	viewport          viewport
	userAgent, locale string
	rules             []*rule
	// These are Chrome's names for the scripts that run in new documents.
	scripts        []string
	locationScript string
}

func (e emulation) active() bool { return len(e.settings)+len(e.rules)+len(e.scripts) > 0 }

func (t *Tab) emulated() emulation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulation
}

func (t *Tab) emulate(change func(*emulation)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.emulation)
}

func emulationStatus(c *call, _ emulateArgs) (string, error) { return c.tab().emulated().String(), nil }

func (e emulation) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(e.settings)) {
		lines = append(lines, name+" "+e.settings[name])
	}
	for _, r := range e.rules {
		lines = append(lines, r.String())
	}
	if len(e.scripts) > 0 {
		lines = append(lines, count(len(e.scripts), "script")+" in every new document")
	}
	return cmp.Or(page.Escape(strings.Join(lines, "\n")), "nothing is emulated")
}

// resetEmulation also clears settings that it has no record of, which an earlier broker can leave.
func resetEmulation(c *call, _ emulateArgs) (string, error) {
	tab, was := c.tab(), c.tab().emulated()
	if err := tab.page.Intercept(c, nil, nil); err != nil {
		return "", err
	}
	if err := c.clearLocation(); err != nil {
		return "", err
	}
	commands := slices.Clone(clearSettings)
	for _, id := range was.scripts {
		commands = append(commands, command{"Page.removeScriptToEvaluateOnNewDocument", object{"identifier": id}})
	}
	if err := tab.sendAll(c, commands); err != nil {
		return "", err
	}
	tab.emulate(func(e *emulation) { *e = emulation{} })
	if len(was.scripts) > 0 {
		return "nothing is emulated; what the scripts did to this document lasts until it is reloaded", nil
	}
	return emulation{}.String(), nil
}
