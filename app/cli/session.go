package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/broker/client"
	"tabwarden/broker/gateway"
	"tabwarden/broker/model"
)

// options are the flags that the lines of a REPL inherit from it.
type options struct {
	json                  bool
	profile, tab, session string
	timeout               time.Duration
}

// arguments are those of one tool call.
type arguments map[string]any

// tabToChoose stands in the arguments for the tab that the command line left out.
const tabToChoose = "t0"

// tabsToChoose does the same for a list. It is an array so that it can be compared.
var tabsToChoose = [1]string{tabToChoose}

// takeProfile are the tools that --profile is passed on to, when they name no tab.
var takeProfile = []string{"browser_open", "browser_arrange", "browser_data"}

// toolCommand makes a command that calls tools as the shell's session.
func (s *shell) toolCommand(use, short string, args cobra.PositionalArgs, run runner) *cobra.Command {
	command := s.command(use, short, args, run)
	s.profileFlag(command, &s.profile, "a profile's `NAME`, or a unique prefix of it")
	flags := command.Flags()
	flags.StringVarP(&s.tab, "tab", "t", s.tab, "the `TAB`, such as t3 (default: the session's only one)")
	flags.StringVar(&s.session, "session", cmp.Or(s.session, os.Getenv("TABWARDEN_SESSION")), "work in the separate session of this `NAME`")
	flags.Func("timeout", "stop waiting for a call after this `TIME`, such as 90 (seconds) or 5m", s.setTimeout)
	return command
}

func (o *options) setTimeout(text string) (err error) {
	if o.timeout, err = time.ParseDuration(text + when(isNumber(text), "s")); err != nil || o.timeout < 0 {
		return errors.New("write it as 90, 500ms or 5m")
	}
	return nil
}

func check(tool string, args arguments) error {
	encoded, err := json.Marshal(args)
	if err != nil {
		return usage("The arguments are not valid JSON: %v.", err)
	}
	return gateway.CheckCall(tool, encoded)
}

// call checks a call before it connects, fills in the profile and the tab, and follows the call to its end.
func (s *shell) call(ctx context.Context, tool string, args arguments) (client.Reply, error) {
	if err := check(tool, args); err != nil {
		return client.Reply{}, err
	}
	if err := s.resolveProfile(ctx, &s.profile); err != nil {
		return client.Reply{}, err
	}
	if s.profile != "" && slices.Contains(takeProfile, tool) && args["profile"] == nil && args["tab"] == nil && args["tabs"] == nil {
		args["profile"] = s.profile
	}
	if list := args["tabs"] == tabsToChoose; list || args["tab"] == tabToChoose {
		tab, err := s.chooseTab(ctx)
		if err != nil {
			return client.Reply{}, err
		}
		if list {
			args["tabs"] = []string{tab}
		} else {
			args["tab"] = tab
		}
	}
	reply, err := s.send(ctx, tool, args)
	s.lastTab = cmp.Or(reply.Tab.Ref, s.lastTab)
	if err == nil && tool == "browser_evaluate" && reply.Cursor != "" {
		return s.wholeValue(ctx, reply)
	}
	return reply, err
}

// wholeValue fetches the rest of a value that was cut to spare an agent's context. Half is of no use to a script.
func (s *shell) wholeValue(ctx context.Context, first client.Reply) (client.Reply, error) {
	var value strings.Builder
	whole := client.Reply{Tab: first.Tab}
	for part := first; ; {
		line, _, _ := strings.Cut(part.Body, "\n")
		value.WriteString(line)
		if whole.News = append(whole.News, part.News...); part.Cursor == "" {
			break
		}
		var err error
		if part, err = s.send(ctx, "browser_read", arguments{"tab": first.Tab.Ref, "cursor": part.Cursor, "max_chars": 1_000_000}); err != nil {
			return whole, err
		}
	}
	if !json.Valid([]byte(value.String())) {
		return whole, model.Fail(model.PayloadTooLarge, "The script ran, but its value is too long to print. Use --save-as.")
	}
	whole.Body, whole.Text = value.String(), value.String()
	return whole, nil
}

func (s *shell) send(ctx context.Context, tool string, args arguments) (client.Reply, error) {
	broker, err := s.connect(ctx)
	if err != nil {
		return client.Reply{}, err
	}
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.timeout,
			model.Fail(model.Timeout, "No reply within %v. The call may still finish: read the page before you repeat it.", s.timeout))
		defer cancel()
	}
	session, last := broker.Session(model.ShellClient, s.session), client.Pending{}
	session.OnPending = func(pending client.Pending) {
		if pending != last {
			// The advice is for an agent: a command does the waiting itself.
			why, _, _ := strings.Cut(pending.Why, " Call browser_wait")
			s.remark("pending %s: %s", pending.Request, why)
		}
		last = pending
	}
	defer s.progress("Working")()
	return session.Call(ctx, tool, args)
}

// listTabs returns the session's tabs, within --profile if that is given.
func (s *shell) listTabs(ctx context.Context) ([]client.Tab, error) {
	reply, err := s.call(ctx, "browser_tabs", arguments{"action": "list"})
	s.showNews(reply)
	return slices.DeleteFunc(reply.Tabs(), func(tab client.Tab) bool { return s.profile != "" && tab.Profile != s.profile }), err
}

// chooseTab returns --tab, or else the session's only tab. It never picks one of several.
func (s *shell) chooseTab(ctx context.Context) (string, error) {
	if s.tab != "" {
		return tabRef(s.tab), nil
	}
	tabs, err := s.listTabs(ctx)
	tabs = slices.DeleteFunc(tabs, func(tab client.Tab) bool { return !tab.Held() })
	switch {
	case err != nil:
		return "", err
	case len(tabs) == 0:
		return "", model.Fail(model.TabNotFound, "This session has no tab%s. Open one with: tabwarden open URL", when(s.profile != "", " in "+s.profile))
	case len(tabs) > 1:
		var candidates []string
		for _, tab := range tabs {
			candidates = append(candidates, fmt.Sprintf("%s (%s) %.60s", tab.Ref, tab.Profile, tab.URL))
		}
		return "", usage("This session has %d tabs: %s. Choose one with --tab.", len(tabs), few(candidates))
	}
	return tabs[0].Ref, nil
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
