package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/app/adapter"
	"tabwarden/app/daemon"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
	"tabwarden/broker/profiles"
	"tabwarden/installer/autostart"
)

const quitTimeout = time.Minute

func (s *shell) brokerCommands() []*cobra.Command {
	commands := []*cobra.Command{
		s.mcpCommand(),
		s.command("serve", "Run the broker here, without a tray", cobra.NoArgs, s.serve),
		s.command("start", "Start the broker in the background, unless it runs", cobra.NoArgs, s.withState(s.showStatus)),
		s.command("status", "Show the broker, its profiles and who works in them", cobra.NoArgs, s.status),
		s.quitCommand(),
		s.command("version", "Print the version", cobra.NoArgs, func(context.Context, []string) error {
			s.show(map[string]string{"version": model.Version}, func() { s.say("tabwarden version %s", model.Version) })
			return nil
		}),
	}
	if runtime.GOOS == "linux" {
		commands = append(commands, s.serviceCommand())
	}
	return commands
}

func (s *shell) mcpCommand() *cobra.Command {
	settings := adapter.Options{Home: s.home, Program: s.program}
	command := s.command("mcp", "Be the stdio MCP server that an agent launches", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		parentGone := process.ParentGone()
		go func() {
			<-parentGone
			stop()
		}()
		process.RunAsPump()
		return adapter.Run(ctx, settings, s.in, s.out)
	})
	command.Flags().StringVar(&settings.Client, "client", "", "the agent's `NAME` (default: the one that it announces)")
	command.Flags().StringVar(&settings.Tools, "tools", "page", "tool `SETS`, of "+client.AllTools)
	return command
}

func (s *shell) serve(ctx context.Context, _ []string) error {
	broker, err := daemon.Start(daemon.Options{Home: s.home})
	if err != nil {
		return err
	}
	if notice := broker.Notice(); notice != "" {
		s.remark("%s", notice)
	}
	published, err := s.home.ReadRuntime()
	if err = errors.Join(err, s.home.ReleaseStart()); err == nil {
		s.done("Tabwarden %s serves MCP at %s. Connect an agent with tabwarden config. Ctrl+C stops it.", model.Version, published.MCPURL)
		select {
		case <-broker.Done():
		case <-ctx.Done():
		}
	}
	return errors.Join(err, broker.Close())
}

func (s *shell) status(ctx context.Context, args []string) (err error) {
	if s.broker, err = client.Connect(ctx, s.home); err != nil {
		return cmp.Or(s.home.StartHeld(), err)
	}
	return s.withState(s.showStatus)(ctx, args)
}

func (s *shell) showStatus(state control.State) {
	s.show(state, func() {
		s.say("Tabwarden %s is running%s%s.", state.Version, when(state.Tray, " in the tray"), when(state.Paused, ", with all agents paused"))
		s.table([][]string{{"MCP", state.MCPURL}, {"Home", state.Home}, {"Files", state.Exchange}})
		s.say("")
		s.listProfiles(state)
		rows := [][]string{{"WORKSPACE", "CLIENT", "PROFILE", "TASK", "STATE", "TAB", "URL"}}
		for _, w := range state.Workspaces {
			for _, tab := range w.Tabs {
				activity := cmp.Or(when(w.Paused, "paused"), when(tab.Holder == "", "lapsed"), when(w.Working, "working"), "idle")
				rows = append(rows, []string{w.Ref, w.Client, w.Profile, w.Task, activity, tab.Ref, tab.URL})
			}
		}
		if len(rows) > 1 {
			s.say("")
			s.table(rows)
		}
		if len(state.Confirmations) > 0 {
			s.say("\nWaiting for your answer (tabwarden confirm allow|deny REF):")
			s.listConfirmations(state)
		}
	})
}

func (s *shell) quitCommand() *cobra.Command {
	var browsers bool
	command := s.command("quit", "Stop the broker", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		ctx, cancel := context.WithTimeoutCause(ctx, quitTimeout,
			model.Fail(model.Timeout, "Tabwarden has not stopped after %v. Its process ID is in %s.", quitTimeout, s.home.Path("runtime.json")))
		defer cancel()
		stop := s.progress("Stopping Tabwarden")
		ran, err := client.Quit(ctx, s.home, browsers)
		if err == nil && browsers && !ran {
			// They outlive a broker that crashed or was stopped without the flag.
			err = profiles.NewManaged(s.home, func() home.Config { return home.Config{} }).StopAll(ctx)
		}
		stop()
		if err == nil {
			s.done("%s%s", cmp.Or(when(ran, "Tabwarden has stopped."), "Tabwarden was not running."), when(browsers, " Its browsers are closed."))
		}
		return err
	})
	command.Flags().BoolVar(&browsers, "browsers", false, "close the managed browsers too")
	return command
}

func (s *shell) serviceCommand() *cobra.Command {
	var install, remove bool
	command := s.command("service", "Print a systemd user unit for serve", cobra.NoArgs, func(context.Context, []string) (err error) {
		var text string
		switch {
		case install:
			text, err = autostart.InstallService(s.home)
			text = fmt.Sprintf("Wrote %s. Start it with: systemctl --user enable --now tabwarden", text)
		case remove:
			text, err = "Removed the unit. If it runs, stop it with: systemctl --user stop tabwarden", autostart.RemoveService()
		default:
			text, err = autostart.ServiceUnit(s.home)
		}
		if err == nil {
			s.done("%s", text)
		}
		return err
	})
	command.Flags().BoolVar(&install, "install", false, "write it where systemd looks")
	command.Flags().BoolVar(&remove, "remove", false, "remove it")
	command.MarkFlagsMutuallyExclusive("install", "remove")
	return command
}
