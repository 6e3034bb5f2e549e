package extra

import (
	"fmt"
	"slices"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

const (
	maxScripts = 20
	// agentWorld keeps agents' isolated scripts apart from ours.
	agentWorld = "tabwarden-agent"
)

// install runs a script in the document, which shows up its errors, and then in every new one.
func (c *call) install(world, source string) (id string, err error) {
	if err := c.evaluate(c.tab(), evaluation{world: world, expression: source}, nil); err != nil {
		return "", err
	}
	var added struct{ Identifier string }
	err = c.tab().send(c, "Page.addScriptToEvaluateOnNewDocument", object{"source": source, "worldName": world}, &added)
	return added.Identifier, err
}

func addScript(c *call, args emulateArgs) (string, error) {
	if len(c.tab().emulated().scripts) == maxScripts {
		return "", invalid("The tab has %d scripts, the most that it may. Reset it and add those that you need.", maxScripts)
	}
	world := ""
	if args.World == "isolated" {
		world = agentWorld
	}
	id, err := c.install(world, fmt.Sprintf("void (onMessage => {\n%s\n})(%s.listen)", args.Script, invoke("mailbox", nil)))
	if err != nil {
		return "", err
	}
	c.tab().emulate(func(e *emulation) { e.scripts = append(slices.Clip(e.scripts), id) })
	return c.tab().emulated().String(), nil
}

// sendMessage replies with what the top document's handler of that name returns, as JSON.
func sendMessage(c *call, args emulateArgs) (string, error) {
	expression := fmt.Sprintf("%s.deliver(%s, %s)", invoke("mailbox", nil), exact(args.Name), exact(args.Data))
	for _, world := range []string{agentWorld, ""} {
		var answer string
		if err := c.evaluate(c.tab(), evaluation{world: world, expression: expression}, &answer); err != nil || answer != "" {
			return page.Escape(answer), err
		}
	}
	return "", model.Fail(model.NotFound, "No script takes the message %q. Add one that calls onMessage with that name.", args.Name)
}
