package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func (s *shell) holdCommands() []*cobra.Command {
	return []*cobra.Command{
		s.scopeCommand("pause", "Stop agents between steps: all, or one workspace, client or profile", control.Pause, "Paused"),
		s.scopeCommand("resume", "Lift a pause or a kill", control.Resume, "Resumed"),
		s.onProfile("kill PROFILE", "End all automation in a profile until you resume it", func(ctx context.Context, name string) error {
			return change(ctx, s, control.Kill, control.Name{Name: name}, "No agent can use %s until: tabwarden resume --profile %q", name, name)
		}),
		s.family("workspaces", "List agents' workspaces, take one back or end it", s.listWorkspaces,
			s.onName("take-back WORKSPACE", "Keep its tabs for yourself", control.TakeBack, "The tabs of %s are yours."),
			s.onName("end WORKSPACE", "Close the tabs that its agent opened", control.EndWorkspace, "Ended %s.")),
	}
}

// onName makes a command that hands its one argument to an operation.
func (s *shell) onName(use, short string, op control.Op[control.Name, control.None], done string) *cobra.Command {
	return s.command(use, short, cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return change(ctx, s, op, control.Name{Name: args[0]}, done, args[0])
	})
}

func (s *shell) scopeCommand(verb, short string, op control.Op[control.Scope, control.None], done string) *cobra.Command {
	var scope control.Scope
	var command *cobra.Command
	command = s.command(verb+" [NAME]", short, cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		// An unset shell variable must not widen the command to everything.
		narrowed := len(args) > 0 || slices.ContainsFunc([]string{"workspace", "client", "profile"}, command.Flags().Changed)
		if narrowed && (scope == control.Scope{}) == (optional(args, 0) == "") {
			return usage("Name one workspace, client or profile, or none to %s everything.", verb)
		}
		if err := s.resolveProfile(ctx, &scope.Profile); err != nil {
			return err
		}
		if len(args) > 0 {
			state, err := s.state(ctx)
			if err != nil {
				return err
			}
			if scope, err = matchScope(state, args[0]); err != nil {
				return err
			}
		}
		return change(ctx, s, op, scope, "%s %s.", done, cmp.Or(scope.Workspace, scope.Client, scope.Profile, "everything"))
	})
	command.Flags().StringVar(&scope.Workspace, "workspace", "", "only this workspace, such as w3")
	command.Flags().StringVar(&scope.Client, "client", "", "only this client")
	s.profileFlag(command, &scope.Profile, "only this profile")
	command.MarkFlagsMutuallyExclusive("workspace", "client", "profile")
	return command
}

func matchScope(state control.State, name string) (control.Scope, error) {
	var found []control.Scope
	if slices.ContainsFunc(state.Workspaces, func(w control.Workspace) bool { return w.Ref == name }) {
		found = append(found, control.Scope{Workspace: name})
	}
	if slices.ContainsFunc(state.Clients, func(c control.Client) bool { return c.Name == name }) {
		found = append(found, control.Scope{Client: name})
	}
	profile, err := matchProfile(state.Profiles, name)
	if err == nil && (profile == name || len(found) == 0) {
		found = append(found, control.Scope{Profile: profile})
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return control.Scope{}, usage("Several things are called %q. Say which with --workspace, --client or --profile.", name)
	case model.HasCode(err, model.ProfileAmbiguous):
		return control.Scope{}, err
	}
	return control.Scope{}, model.Fail(model.NotFound, "No workspace, client or profile is called %q. Run tabwarden status to see them.", name)
}

func (s *shell) listWorkspaces(state control.State) {
	list(s, state.Workspaces, "No agent has a tab open.", "WORKSPACE,CLIENT,PROFILE,TASK,STATE,TABS", func(w control.Workspace) []string {
		var tabs []string
		for _, tab := range w.Tabs {
			tabs = append(tabs, tab.Ref)
		}
		return []string{w.Ref, w.Client, w.Profile, w.Task, cmp.Or(when(w.Paused, "paused"), when(w.Working, "working"), "idle"), strings.Join(tabs, " ")}
	})
}
