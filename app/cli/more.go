package cli

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/model"
)

// actionTool is a tool that takes an action.
type actionTool struct {
	name string
	args any
	// onTab reports whether an action works on a tab.
	onTab func(action string) bool
}

func anyOf(parts ...string) func(string) bool {
	return func(action string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(action, part) })
	}
}

func (s *shell) moreCommands() []*cobra.Command {
	always := func(string) bool { return true }
	arrange := actionTool{"browser_arrange", model.ArrangeArgs{}, func(action string) bool { return action != "search" && action != "new_window" }}
	data := actionTool{"browser_data", model.DataArgs{}, anyOf("cookie", "storage", "indexeddb", "fetch")}
	emulate := actionTool{"browser_emulate", model.EmulateArgs{}, always}
	return []*cobra.Command{
		s.actionCommand(arrange, "arrange ACTION", "Search, pin, group, move and zoom tabs; place and tile windows"),
		s.actionCommand(data, "data ACTION", "Cookies, storage, history, bookmarks, downloads, fetch and files"),
		s.actionCommand(actionTool{"browser_record", model.RecordArgs{}, always}, "record ACTION", "Record a GIF, a trace or a HAR, or print a PDF"),
		s.actionCommand(emulate, "emulate ACTION", "Emulate a device, place or network; block and mock requests"),
		s.actionCommand(actionTool{"browser_user", model.UserArgs{}, anyOf("handover", "pick")}, "user ACTION [TEXT]", "Talk with the person, or hand them the tab"),
		s.shortcut(data, "history", "history [TEXT]", "Search the profile's history", []string{"find"}, "since", "until", "limit", "skip_open", "cursor"),
		s.shortcut(data, "bookmarks", "bookmarks [TEXT]", "Search the profile's bookmarks", []string{"find"}, "cursor"),
		s.shortcut(data, "cookies", "cookies [TEXT]", "List the page's cookies", []string{"find"}, "domain", "cursor"),
		s.shortcut(data, "storage", "storage [TEXT]", "List the page's web storage", []string{"find"}, "area", "cursor"),
		s.injectCommand(emulate),
		s.shortcut(emulate, "send", "sendcmd NAME [DATA]", "Send a message to an injected script", []string{"name", "data"}, "world"),
		s.eachCommand(),
		s.notesCommand(),
	}
}

func (s *shell) runAction(ctx context.Context, tool actionTool, action string, call arguments) error {
	call["action"] = action
	if _, several := tool.args.(model.ArrangeArgs); several && tool.onTab(action) && call["tabs"] == nil {
		call["tabs"] = tabsToChoose
	} else if !several && tool.onTab(action) {
		call["tab"] = tabToChoose
	}
	return s.run(ctx, tool.name, call)
}

func (s *shell) actionCommand(tool actionTool, use, short string) *cobra.Command {
	call := arguments{}
	field, _ := reflect.TypeOf(tool.args).FieldByName("Action")
	actions := strings.Split(field.Tag.Get("enum"), ",")
	command := s.toolCommand(use, short, cobra.RangeArgs(1, len(strings.Fields(use))-1), func(ctx context.Context, args []string) error {
		if len(args) == 2 {
			call["text"] = args[1]
		}
		return s.runAction(ctx, tool, strings.ReplaceAll(args[0], "-", "_"), call)
	})
	command.Long = short + ".\n\nACTION is one of:\n  " + strings.Join(actions, "\n  ")
	command.ValidArgs = actions
	argumentFlags(command, call, tool.args)
	return command
}

// shortcut makes a command for one action, whose arguments fill the positional parameters in turn.
func (s *shell) shortcut(tool actionTool, action, use, short string, positional []string, flags ...string) *cobra.Command {
	call := arguments{}
	command := s.toolCommand(use, short, cobra.RangeArgs(len(positional)-1, len(positional)), func(ctx context.Context, args []string) error {
		for i, value := range args {
			call[positional[i]] = value
		}
		return s.runAction(ctx, tool, action, call)
	})
	argumentFlags(command, call, tool.args, flags...)
	return command
}

func (s *shell) injectCommand(emulate actionTool) *cobra.Command {
	call := arguments{}
	command := s.toolCommand("inject FILE", "Run a script now and in every new document (- for standard input)", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) (err error) {
			if call["script"], err = s.readFile(ctx, args[0]); err != nil {
				return err
			}
			return s.runAction(ctx, emulate, "script", call)
		})
	argumentFlags(command, call, emulate.args, "world")
	return command
}

func (s *shell) eachCommand() *cobra.Command {
	call := arguments{}
	var steps string
	command := s.toolCommand("each URL PROFILE...", "Do the same in many profiles or groups", cobra.MinimumNArgs(2), func(ctx context.Context, args []string) (err error) {
		call["url"], call["profiles"] = args[0], args[1:]
		if steps != "" {
			if call["steps"], err = s.readList(ctx, steps); err != nil {
				return err
			}
		}
		reply, err := s.call(ctx, "browser_each", call)
		return cmp.Or(s.showOutcome(newOutcome("browser_each", reply, err)), unfinished(reply.Body))
	})
	command.Flags().StringVar(&steps, "steps", "", "the `STEPS` of act, as JSON or as a file")
	argumentFlags(command, call, model.EachArgs{}, "find", "idempotency_key")
	return command
}

// unfinished gives an exit code to a browser_each that is not done in every profile.
func unfinished(summary string) error {
	var all, done, failed, pending int
	_, _ = fmt.Sscanf(summary, "%d profiles: %d done, %d failed, %d pending", &all, &done, &failed, &pending)
	switch {
	case failed > 0:
		return shown(exitFailed)
	case pending > 0:
		return shown(exitHeld)
	}
	return nil
}

func (s *shell) notesCommand() *cobra.Command {
	call := arguments{"action": "read"}
	command := s.toolCommand("notes SITE [TEXT]", "Read a site's playbook, or add to it", cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
		call["site"] = args[0]
		if len(args) == 2 {
			call["text"] = args[1]
		}
		if len(args) == 2 || call["outcome"] != nil {
			call["action"] = "record"
		}
		return s.run(ctx, "browser_notes", call)
	})
	argumentFlags(command, call, model.NotesArgs{}, "outcome")
	return command
}
