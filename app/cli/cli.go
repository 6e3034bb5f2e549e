// Package cli is the tabwarden command line. Its commands are thin faces on the tools and on the
// control API: they parse, call the broker and print.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// shell is what one command line runs with.
type shell struct {
	in          *os.File
	out, errOut io.Writer
	home        home.Home
	// program is this executable.
	program string
	options
	broker *client.Client
	// releaseSignals lets Ctrl+C end the process again, and no longer just the command.
	releaseSignals func()
	// parsed is set once a command runs. Any failure before that is wrong usage.
	parsed bool
	// resolved is the profile name that was last looked up.
	resolved string
	// lastTab is the tab of the latest reply.
	lastTab string
}

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	// Explorer may be the parent of a broker that escaped an agent's job object.
	cobra.MousetrapHelpText = ""
	cobra.EnableCommandSorting = false
	s := &shell{in: os.Stdin, out: os.Stdout, errOut: os.Stderr}
	var err error
	if s.home, err = home.Find(); err == nil {
		s.program, err = os.Executable()
	}
	if err != nil {
		return s.fail(model.Fail(model.StorageFailed, "Cannot find the home folder: %v. Set %s.", err, home.EnvHome))
	}
	return s.execute(args)
}

func (s *shell) execute(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl+C ends the process, whatever the first left it waiting for.
	context.AfterFunc(ctx, stop)
	s.releaseSignals = stop
	root := s.root()
	var byCobra strings.Builder // help, the version and completions
	root.SetOut(&byCobra)
	root.SetArgs(append([]string{}, args...)) // With nil, cobra would read os.Args.
	refuseUnknownShells(root)
	command, err := root.ExecuteContextC(ctx)
	if s.broker != nil {
		s.broker.Close()
	}
	if err == nil {
		if s.json = s.json && command.Name() != cobra.ShellCompRequestCmd; byCobra.Len() > 0 {
			s.done("%s", byCobra.String())
		}
		return exitDone
	}
	if !s.parsed {
		s.json = s.json || slices.Contains(args, "--json")
		err = explainUsage(command, err)
	}
	return s.fail(err)
}

func (s *shell) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tabwarden",
		Short: "Let AI agents work in your browser profiles, while you see everything and can stop anything",
		Example: "  tabwarden demo                          watch an agent fill a form\n" +
			"  tabwarden config claude-code --install  connect an agent\n" +
			"  tabwarden open example.com              drive a tab yourself",
		Version:       model.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetErr(s.errOut)
	root.PersistentFlags().BoolVar(&s.json, "json", s.json, "print one JSON value")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up and run:", append([]*cobra.Command{s.demoCommand(), s.configCommand(), s.skillCommand(), s.doctorCommand()}, s.brokerCommands()...)},
		{"Stay in charge:", slices.Concat([]*cobra.Command{s.profilesCommand()}, s.holdCommands(),
			[]*cobra.Command{s.confirmCommand(), s.clientsCommand(), s.rulesCommand(), s.auditCommand(), s.remoteCommand()})},
		{"Open and read:", s.pageCommands()},
		{"Act:", s.stepCommands()},
		{"More tools:", s.moreCommands()},
		{"Script:", []*cobra.Command{s.toolsCommand(), s.callCommand(), s.batchCommand(), s.replCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

// refuseUnknownShells is needed because cobra would print help for one and exit with 0.
func refuseUnknownShells(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
}

type runner func(ctx context.Context, args []string) error

func (s *shell) command(use, short string, args cobra.PositionalArgs, run runner) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, args []string) error {
		s.parsed = true
		// An unset shell variable must not leave the choice to us.
		for _, name := range []string{"profile", "tab"} {
			if flag := command.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
				return usage("--%s is empty. Name one, or leave the flag out.", name)
			}
		}
		return run(command.Context(), args)
	}}
}

// family makes a command that lists things, with or without "list", and has others below it.
func (s *shell) family(use, short string, list func(control.State), others ...*cobra.Command) *cobra.Command {
	run := s.withState(list)
	parent := s.command(use, short, cobra.NoArgs, run)
	parent.AddCommand(s.command("list", "List them", cobra.NoArgs, run))
	parent.AddCommand(others...)
	return parent
}

func (s *shell) withState(show func(control.State)) runner {
	return func(ctx context.Context, _ []string) error {
		state, err := s.state(ctx)
		if err == nil {
			show(state)
		}
		return err
	}
}

// connect returns the broker, and starts it if none runs.
func (s *shell) connect(ctx context.Context) (_ *client.Client, err error) {
	if s.broker == nil {
		defer s.progress("Starting Tabwarden")()
		s.broker, err = client.ConnectOrStart(ctx, s.home, s.program)
	}
	return s.broker, err
}

func (s *shell) state(ctx context.Context) (control.State, error) {
	return do(ctx, s, control.Status, control.None{})
}

func do[In, Out any](ctx context.Context, s *shell, op control.Op[In, Out], in In) (out Out, err error) {
	broker, err := s.connect(ctx)
	if err != nil {
		return out, err
	}
	defer s.progress("Waiting for Tabwarden, which may be asking you in a pop-up")()
	return client.Do(ctx, broker, op, in)
}

// change runs an operation that returns nothing, and says that it is done.
func change[In any](ctx context.Context, s *shell, op control.Op[In, control.None], in In, format string, args ...any) error {
	_, err := do(ctx, s, op, in)
	if err == nil {
		s.done(format, args...)
	}
	return err
}

// optional returns the argument at index, if it was given.
func optional(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}
