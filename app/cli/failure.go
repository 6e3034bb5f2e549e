package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/model"
)

const (
	exitDone = iota
	exitFailed
	exitUsage
	exitNotThere
	exitHeld
)

func exitCode(code model.Code) int {
	switch code {
	case model.InvalidArgument:
		return exitUsage
	case model.BrokerNotRunning, model.BrokerNotReady, model.ProfileNotFound, model.ProfileAmbiguous, model.EndpointUnavailable, model.ExtensionTimeout,
		model.RelayUnreachable:
		return exitNotThere
	case model.TabHeld, model.WorkspaceNotOwned, model.ProfileActiveWork, model.HandedOver, model.Paused, model.EndpointKilled, model.BrokerRunning:
		return exitHeld
	}
	return exitFailed
}

func usage(format string, args ...any) error {
	return model.Fail(model.InvalidArgument, format, args...)
}

// explainUsage rewords cobra's refusal of a command line.
func explainUsage(command *cobra.Command, err error) error {
	reason := strings.Replace(oneLine(err.Error()), " Did you mean this?", ". Similar:", 1)
	switch {
	case strings.Contains(reason, "arg(s)"):
		reason = "wrong number of arguments for " + strings.TrimSuffix(command.UseLine(), " [flags]")
	case strings.HasPrefix(reason, "unknown shorthand flag"):
		reason += ". If that is text, put -- before it"
	}
	return usage("%s. Run %s --help.", reason, command.CommandPath())
}

// shown is a failure whose command has printed its own account of it, and exits with that code.
type shown int

func (shown) Error() string { return "the failure was shown" }

func asProblem(err error) *model.Problem {
	if errors.Is(err, context.Canceled) {
		return model.Fail(model.Interrupted, "Stopped waiting. What was already asked for may still finish.")
	}
	return model.AsProblem(err)
}

// fail prints a failure and returns its exit code.
func (s *shell) fail(err error) int {
	if code, ok := errors.AsType[shown](err); ok {
		return int(code)
	}
	problem := asProblem(err)
	if s.json {
		s.printJSON(map[string]any{"error": problem})
	} else {
		s.remark("%v", problem)
	}
	return exitCode(problem.Code)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
