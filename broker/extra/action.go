package extra

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// Scope is what an action works on.
type Scope int

// The scopes.
const (
	OnTabs    Scope = iota // Action.Tabs, which must be in one profile
	OnProfile              // the running browser of Action.Profile, or of Action.Tabs if there are any
	OnFiles                // no browser
)

// Permission is the part of a grant that an action needs.
type Permission int

// The permissions. RunScripts and UseData each include UseProfile.
const (
	UseProfile Permission = iota
	RunScripts
	UseData
)

// Needs tell the broker how to admit an action.
type Needs struct {
	Scope      Scope
	Permission Permission
	// Mutates is set if running the action twice could do more than running it once.
	Mutates bool
}

// Action is a call whose arguments have been checked. Arrange, Data, Record and Emulate make one.
type Action struct {
	Needs
	Tabs    []string
	Profile string

	cursor string
	run    func(*call) (string, error)
}

// call is one run of an Action.
type call struct {
	context.Context
	Host
	// tabs are those that the action named.
	tabs []*Tab
}

// row is one line in a tool's table of actions.
type row[Args any] struct {
	scope      Scope
	permission Permission
	mutates    bool
	// required are the arguments that the action cannot do without, by their JSON names.
	required string
	run      func(*call, Args) (string, error)
}

const reads, mutates = false, true

// plan completes an action from its row. given says which of the required arguments are there.
func plan[Args any](table map[string]row[Args], name string, args Args, given map[string]bool, action Action) (Action, error) {
	row, known := table[name]
	if !known {
		return Action{}, invalid("There is no action %q. Use one of %s.", name, strings.Join(slices.Sorted(maps.Keys(table)), ", "))
	}
	for argument := range strings.FieldsSeq(row.required) {
		if !given[argument] {
			return Action{}, invalid("%s needs %s. Give it and try again.", name, argument)
		}
	}
	if _, err := strconv.ParseUint(action.cursor, 10, 31); action.cursor != "" && (err != nil || row.mutates) {
		return Action{}, model.Fail(model.CursorInvalid, "That is no cursor of %s. Call again without it.", name)
	}
	if row.scope == OnFiles {
		action.Tabs = nil
	}
	action.Needs = Needs{row.scope, row.permission, row.mutates}
	action.run = func(c *call) (string, error) { return row.run(c, args) }
	return action, nil
}

// Run does the action and returns the body of its reply, escaped and within the usual size. An
// error is a model.Problem, or one of package browser's about a tab or a connection that has gone.
func (a Action) Run(ctx context.Context, host Host) (string, error) {
	c := &call{Context: ctx, Host: host}
	for _, ref := range a.Tabs {
		if tab := host.Tab(ref); !slices.Contains(c.tabs, tab) {
			c.tabs = append(c.tabs, tab)
		}
	}
	body, err := a.run(c)
	if refusal, ok := errors.AsType[*browser.CDPError](err); ok {
		err = refused(refusal.Message)
	} else if errors.Is(err, browser.ErrUnsupported) {
		err = model.Fail(model.Unsupported,
			"This needs the Tabwarden extension, and the profile is driven without it. Use a personal or a managed profile.")
	}
	return a.cut(body), err
}

func (c *call) tab() *Tab { return c.tabs[0] }

func oneTab(ref string) []string {
	if ref == "" {
		return nil
	}
	return []string{ref}
}

func invalid(format string, args ...any) error {
	return model.Fail(model.InvalidArgument, format, args...)
}
