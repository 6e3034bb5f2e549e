package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/app/demo"
)

func (s *shell) demoCommand() *cobra.Command {
	settings := demo.Options{Home: s.home, Program: s.program}
	command := s.command("demo", "Watch an agent fill a form in a throwaway profile", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		var calls []demo.Call
		settings.Paced = isTerminal(s.out)
		settings.OnCall = func(call demo.Call) {
			if calls = append(calls, call); !s.json {
				s.say("> %s %s\n  %s\n  (%v)\n\n", call.Tool, call.Arguments, strings.ReplaceAll(call.Reply, "\n", "\n  "), call.Took.Round(time.Millisecond))
			}
		}
		if !s.json {
			s.say("An agent books a room on a local page, over MCP, in a browser profile made for this demo.\n\n")
		}
		received, err := demo.Run(ctx, settings)
		if err != nil {
			return err
		}
		s.show(map[string]any{"calls": calls, "received": received}, func() {
			s.say("The page's server received %s\nThat took two calls. The profile is removed again.%s", received, when(settings.GIF != "", " The recording is "+settings.GIF+"."))
			s.say("\nTo connect your own agent:\n  tabwarden config PROGRAM --install   (%s)\n  tabwarden config                     (the MCP entry for any other)",
				strings.Join(knownClients(), ", "))
		})
		return nil
	})
	command.Flags().StringVar(&settings.GIF, "gif", "", "also record it to this `FILE`")
	return command
}
