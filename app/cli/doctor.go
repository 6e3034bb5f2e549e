package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"tabwarden/app/doctor"
	"tabwarden/broker/control"
)

func (s *shell) doctorCommand() *cobra.Command {
	command := s.command("doctor", "Try each hop from agent to browser, and say how to fix a broken one", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		stop := s.progress("Checking")
		checks := doctor.Run(ctx, s.home)
		stop()
		broken := slices.DeleteFunc(slices.Clone(checks), func(c control.Check) bool { return c.OK })
		s.show(checks, func() {
			var rows [][]string
			for _, c := range checks {
				rows = append(rows, []string{cmp.Or(when(c.OK, "ok"), "FAIL"), c.Hop, when(!c.OK, string(c.Code)+": ") + c.Detail})
				if !c.OK {
					rows = append(rows, []string{"", "", "Fix: " + c.Fix})
				}
			}
			s.table(rows)
		})
		if len(broken) == 0 {
			return nil
		}
		if exitCode(broken[0].Code) == exitNotThere {
			return shown(exitNotThere)
		}
		return shown(exitFailed)
	})
	command.Aliases = []string{"ping"}
	return command
}
