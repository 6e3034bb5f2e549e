package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tailscale/hujson"

	"tabwarden/broker/client"
	"tabwarden/broker/gateway"
	"tabwarden/broker/model"
)

const maxBatchCalls = 10000

func (s *shell) batchCommand() *cobra.Command {
	var keepGoing bool
	command := s.toolCommand("batch FILE", "Run calls from a JSON or JSON Lines file (- for standard input)", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			entries, err := s.readList(ctx, args[0])
			if err != nil {
				return err
			}
			calls, err := prepareBatch(entries)
			if err != nil {
				return err
			}
			return s.runBatch(ctx, calls, keepGoing)
		})
	command.Long = command.Short + ".\n\nEvery call is checked before the first runs. One that needs a tab and names none gets the tab of the\nbatch's latest browser_open, and before that the usual one."
	command.Example = `  {"tool": "browser_open", "args": {"url": "https://example.com"}}
  {"tool": "browser_read", "args": {"mode": "text"}}`
	command.Flags().BoolVar(&keepGoing, "keep-going", false, "go on after a call fails")
	return command
}

// standardJSON takes the comments and trailing commas out of JSON that a person wrote.
func standardJSON(text string) (json.RawMessage, error) {
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return bytes.TrimSpace(standard), nil
}

// readList reads a JSON array, one object, or JSON Lines.
func (s *shell) readList(ctx context.Context, argument string) (entries []json.RawMessage, err error) {
	text, err := s.readJSON(ctx, argument)
	if err != nil {
		return nil, err
	}
	// A list copied from a chat comes in a Markdown fence. Blanking that keeps the line numbers.
	text = regexp.MustCompile(`\r\n?`).ReplaceAllString(text, "\n")
	text = regexp.MustCompile("(?m)^```.*").ReplaceAllString(text, "")
	whole, wholeErr := standardJSON(text)
	if wholeErr == nil {
		if json.Unmarshal(whole, &entries) != nil {
			entries = []json.RawMessage{whole}
		}
		return entries, nil
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		entry, err := standardJSON(strings.TrimSuffix(line, ","))
		if err != nil && len(entries) == 0 && (line == "{" || line[0] == '[') {
			return nil, usage("Nothing ran. The JSON is broken at %v.", wholeErr)
		} else if err != nil {
			return nil, usage("Nothing ran. Line %d is not JSON (%s). Put one whole object on each line, or all in one array.", i+1, strings.TrimPrefix(err.Error(), "line 1, "))
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func prepareBatch(entries []json.RawMessage) ([]preparedCall, error) {
	if len(entries) == 0 || len(entries) > maxBatchCalls {
		return nil, usage("Nothing ran. A batch has 1 to %d calls, not %d.", maxBatchCalls, len(entries))
	}
	tools, _ := gateway.Tools(client.AllTools)
	calls := make([]preparedCall, len(entries))
	for i, raw := range entries {
		// name and arguments are MCP's own words for the same.
		var entry struct {
			Tool, Name      string
			Args, Arguments json.RawMessage
		}
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&entry); err != nil || entry.Args != nil && entry.Arguments != nil {
			return nil, usage(`Nothing ran. Call %d is not of the form {"tool": "browser_open", "args": {...}}: %.200s`, i+1, raw)
		}
		var err error
		if calls[i], err = prepareCall(tools, cmp.Or(entry.Tool, entry.Name), append(entry.Args, entry.Arguments...)); err != nil {
			return nil, usage("Nothing ran. Call %d: %s", i+1, model.AsProblem(err).Message)
		}
	}
	return calls, nil
}

func (s *shell) runBatch(ctx context.Context, calls []preparedCall, keepGoing bool) (failure error) {
	var outcomes []outcome
	noTab := false
	for i, call := range calls {
		var reply client.Reply
		var err error
		if noTab && call.args["tab"] == tabToChoose {
			// An earlier tab would take steps that were meant for another page.
			err = model.Fail(model.TabNotFound, "This call did not run, because the browser_open before it failed.")
		} else {
			reply, err = s.call(ctx, call.tool, call.args)
		}
		if call.tool == "browser_open" {
			s.tab, noTab = reply.Tab.Ref, err != nil
		}
		result := newOutcome(call.tool, reply, err)
		if s.json {
			outcomes = append(outcomes, result)
		} else {
			s.say("[%d/%d] %s", i+1, len(calls), call.tool)
			_ = s.showOutcome(result)
		}
		failure = cmp.Or(failure, result.exit())
		if rest := len(calls) - i - 1; err != nil && rest > 0 && (!keepGoing || ctx.Err() != nil) {
			s.remark("Stopped at call %d. The %d after it did not run.", i+1, rest)
			break
		}
	}
	s.show(outcomes, func() {})
	return failure
}
