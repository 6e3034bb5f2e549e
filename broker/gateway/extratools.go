package gateway

import (
	"tabwarden/broker"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
)

func extraTools() []tool {
	return []tool{
		extraTool("browser_arrange", "Arrange your tabs (duplicate, reload, discard, pin, mute, move, group, zoom, search) "+
			"and your own windows (new, close, focus, size, state, tile).",
			extra.Arrange, func(a model.ArrangeArgs) (string, string) { return a.Action, "" }),
		extraTool("browser_data", "A profile's cookies, web storage, IndexedDB, history, bookmarks and downloads; "+
			"a fetch with the page's cookies; the files in the exchange folder.",
			extra.Data, func(a model.DataArgs) (string, string) { return a.Action, a.IdempotencyKey }),
		extraTool("browser_record", "Record a tab as a GIF, a performance trace or a HAR, or print it to PDF. Each is saved as a file.",
			extra.Record, func(a model.RecordArgs) (string, string) { return a.Action, "" }),
		extraTool("browser_emulate", "Emulate a device, locale, location, colour scheme or slow network in a tab; "+
			"block or mock requests; run a script in every new document.",
			extra.Emulate, func(a model.EmulateArgs) (string, string) { return a.Action, "" }),
	}
}

// extraTool defines a tool whose arguments plan turns into an action. describe gives their verb and idempotency key.
func extraTool[A any](name, description string, plan func(A) (extra.Action, error), describe func(A) (verb, key string)) tool {
	submit := func(b *broker.Broker, caller model.Caller, args A) (*broker.Ticket, error) {
		action, err := plan(args)
		if err != nil {
			return nil, err
		}
		verb, key := describe(args)
		return b.Extra(caller, broker.ExtraCall{Action: action, Tool: name, Verb: verb, Key: key, Args: args})
	}
	return pageTool(name, description, submit, func(args *A) error {
		_, err := plan(*args)
		return err
	})
}
