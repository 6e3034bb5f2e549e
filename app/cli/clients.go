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

func (s *shell) clientsCommand() *cobra.Command {
	var grant control.Grant
	give := s.command("grant CLIENT [PROFILE]", "Let a client use a profile or a group", cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
		if err := s.completeGrant(ctx, &grant, args); err != nil {
			return err
		}
		return change(ctx, s, control.SetGrant, grant, "%s may use %s.", grant.Client, describeGrant(grant))
	})
	give.Flags().BoolVar(&grant.Scripts, "scripts", false, "include scripts and raw CDP")
	give.Flags().BoolVar(&grant.Data, "data", false, "include cookies, storage, history and bookmarks")
	var revoke *cobra.Command
	revoke = s.command("revoke CLIENT [PROFILE]", "Take one grant away, or with none named shut the client out", cobra.RangeArgs(1, 2),
		func(ctx context.Context, args []string) error {
			if len(args) == 1 && !revoke.Flags().Changed("profile") && !revoke.Flags().Changed("group") {
				return change(ctx, s, control.RevokeClient, control.Name{Name: args[0]}, "%s is shut out until: tabwarden clients add %q", args[0], args[0])
			}
			if err := s.completeGrant(ctx, &grant, args); err != nil {
				return err
			}
			return change(ctx, s, control.RemoveGrant, grant, "%s has lost its grant for %s.", grant.Client, describeGrant(grant))
		})
	for _, command := range []*cobra.Command{give, revoke} {
		s.profileFlag(command, &grant.Profile, "this profile")
		command.Flags().StringVar(&grant.Group, "group", "", "every profile of this `GROUP`")
	}
	token := s.command("token CLIENT", "Print a new bearer token for MCP over HTTP", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		token, err := do(ctx, s, control.IssueToken, control.Name{Name: args[0]})
		if err == nil {
			s.show(map[string]string{"token": token}, func() { s.say("%s", token) })
		}
		return err
	})
	return s.family("clients", "List agent programs, and grant or revoke profiles", s.listClients, give, revoke, token,
		s.command("forget CLIENT", "Forget each \"always\" that you gave it for a site, a file or your active tab", cobra.ExactArgs(1), s.forgetAllowances),
		s.onName("add CLIENT", "Register a client, or admit a revoked one again", control.AddClient, "Admitted %s."))
}

func (s *shell) completeGrant(ctx context.Context, grant *control.Grant, args []string) error {
	grant.Client, grant.Profile = args[0], cmp.Or(optional(args, 1), grant.Profile)
	if (grant.Profile == "") == (grant.Group == "") {
		return usage("Name one profile, or one group with --group.")
	}
	return s.resolveProfile(ctx, &grant.Profile)
}

func (s *shell) forgetAllowances(ctx context.Context, args []string) error {
	state, err := s.state(ctx)
	if err != nil {
		return err
	}
	found := slices.IndexFunc(state.Clients, func(c control.Client) bool { return c.Name == args[0] })
	if found < 0 {
		return model.Fail(model.NotFound, "No client is called %q. Run tabwarden clients to see them.", args[0])
	}
	for _, allowance := range state.Clients[found].Allowances {
		if _, err := do(ctx, s, control.RemoveAllowance, allowance); err != nil {
			return err
		}
	}
	s.done("%s will have to ask again.", args[0])
	return nil
}

func describeGrant(grant control.Grant) string {
	return cmp.Or(grant.Profile, "group "+grant.Group) + when(grant.Scripts, " +scripts") + when(grant.Data, " +data")
}

func (s *shell) listClients(state control.State) {
	list(s, state.Clients, "No agent has connected yet. Connect one with: tabwarden config", "CLIENT,STATE,LAST SEEN,GRANTS", func(c control.Client) []string {
		var grants []string
		for _, grant := range c.Grants {
			grants = append(grants, describeGrant(grant))
		}
		for _, allowance := range c.Allowances {
			grants = append(grants, "always "+cmp.Or(allowance.Subject, string(allowance.Kind)))
		}
		standing := cmp.Or(when(c.Revoked, "revoked"), when(c.Paused, "paused"), when(c.Connected, "connected"), "away")
		return []string{c.Name, standing + when(c.Remote, ", remote"), localTime(c.LastSeen), strings.Join(grants, ", ")}
	})
}
