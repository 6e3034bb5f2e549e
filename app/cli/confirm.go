package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func (s *shell) confirmCommand() *cobra.Command {
	var answer control.Answer
	var always bool
	allow := s.command("allow REF [TEXT]", "Agree; TEXT answers a question or names a file", cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
		answer.Ref, answer.Text = args[0], optional(args, 1)
		return s.answer(ctx, answer, func(choices []control.Choice) control.Choice {
			if always {
				return control.Always
			}
			if slices.Contains(choices, control.Once) {
				return control.Once
			}
			return choices[0]
		})
	})
	allow.Flags().BoolVar(&always, "always", false, "do not ask this again")
	allow.Flags().BoolVar(&answer.Scripts, "scripts", false, "let a grant include scripts and raw CDP")
	allow.Flags().BoolVar(&answer.Data, "data", false, "let a grant include cookies, storage, history and bookmarks")
	allow.Flags().BoolVar(&answer.WholeGroup, "group", false, "give a grant for the profile's whole group")
	deny := s.command("deny REF", "Refuse", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return s.answer(ctx, control.Answer{Ref: args[0]}, func(choices []control.Choice) control.Choice { return choices[len(choices)-1] })
	})
	return s.family("confirm", "List and answer the questions that wait for you", s.listConfirmations, allow, deny)
}

func (s *shell) listConfirmations(state control.State) {
	list(s, state.Confirmations, "Nothing waits for you.", "REF,CLIENT,PROFILE,KIND,SITE,ASKS", func(c control.Confirmation) []string {
		asks := c.Detail + when(c.Reason != "", fmt.Sprintf(" %q", c.Reason)) + when(c.Scripts, " with scripts") + when(c.Data, " with cookies and history")
		return []string{c.Ref, c.Client, c.Profile, string(c.Kind), c.Site, when(c.Kind == control.AskGrant, "to use the profile ") + asks}
	})
}

func (s *shell) answer(ctx context.Context, answer control.Answer, choose func([]control.Choice) control.Choice) error {
	state, err := s.state(ctx)
	if err != nil {
		return err
	}
	for _, waiting := range state.Confirmations {
		if waiting.Ref == answer.Ref {
			answer.Choice = choose(waiting.Choices)
			return change(ctx, s, control.Confirm, answer, "Answered %s: %s.", answer.Ref, answer.Choice)
		}
	}
	return model.Fail(model.NotFound, "Nothing waits under %q. Run tabwarden confirm list.", answer.Ref)
}
