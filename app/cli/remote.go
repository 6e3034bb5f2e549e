package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
)

func (s *shell) remoteCommand() *cobra.Command {
	status := s.withState(s.showRemote)
	command := s.command("remote", "Pair this machine with a relay, for agents in the cloud", cobra.NoArgs, status)
	command.AddCommand(
		s.command("status", "Show the link to the relay", cobra.NoArgs, status),
		s.command("pair URL CODE", "Pair, with a code from tabwarden-relay pair", cobra.ExactArgs(2), func(ctx context.Context, args []string) error {
			paired, err := do(ctx, s, control.Pair, control.Pairing{URL: args[0], Code: args[1]})
			if err == nil {
				s.show(paired, func() {
					s.say("Paired. Give a cloud agent this address:\n  %s\nOne that cannot sign in takes this bearer token, shown only now:\n  %s", paired.URL, paired.Token)
				})
			}
			return err
		}),
		s.command("unpair", "Cut the link", cobra.NoArgs, func(ctx context.Context, _ []string) error {
			return change(ctx, s, control.Unpair, control.None{}, "Unpaired. No cloud agent can reach this machine.")
		}))
	return command
}

func (s *shell) showRemote(state control.State) {
	remote := state.Remote
	s.show(remote, func() {
		switch {
		case remote.Connected:
			s.say("Connected. Cloud agents reach this machine at %s", remote.URL)
		case remote.Paired:
			s.say("Paired with %s, but not connected. %s", remote.URL, remote.Problem)
		default:
			s.say("Not paired. Pair with: tabwarden remote pair URL CODE%s", when(remote.Problem != "", "\n"+remote.Problem))
		}
	})
}
