package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
	"tabwarden/installer/mcpconfig"
	"tabwarden/installer/skill"
)

func (s *shell) configCommand() *cobra.Command {
	var overHTTP, install, remove, noSkill bool
	command := s.command("config [CLIENT]", "Print an agent program's MCP entry, or put it in the program's file", cobra.MaximumNArgs(1),
		func(ctx context.Context, args []string) error {
			program := mcpconfig.Named(optional(args, 0))
			if (install || remove) && len(program.Files) == 0 {
				return usage("Name the program whose file to edit: %s. For any other, paste what tabwarden config prints.", strings.Join(knownClients(), ", "))
			}
			if remove {
				changes, err := program.Remove()
				skills, skillErr := skill.Remove(program)
				return s.showChanges(program, changes, skills, "disconnected", errors.Join(err, skillErr))
			}
			server, err := s.server(ctx, program, overHTTP)
			if err != nil {
				return err
			}
			if !install {
				return s.showEntry(program, server)
			}
			var skills []string
			changes, err := program.Install(server)
			if err == nil && !noSkill {
				skills, err = skill.Place(program)
			}
			return s.showChanges(program, changes, skills, "connected", err)
		})
	command.Long = command.Short + ".\n\nCLIENT is one of the programs that Tabwarden knows (run it with none to see them), or any other\nname, which gets the JSON entry that most programs read."
	command.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return knownClients(), cobra.ShellCompDirectiveNoFileComp
	}
	command.Flags().BoolVar(&overHTTP, "http", false, "use a URL and a bearer token in place of a command")
	command.Flags().BoolVar(&install, "install", false, "edit its file, keeping a backup, and place the skill file")
	command.Flags().BoolVar(&noSkill, "no-skill", false, "with --install, place no skill file")
	command.Flags().BoolVar(&remove, "remove", false, "undo --install")
	command.MarkFlagsMutuallyExclusive("install", "remove")
	return command
}

func knownClients() (ids []string) {
	for _, program := range mcpconfig.Clients() {
		ids = append(ids, program.ID)
	}
	return ids
}

func (s *shell) server(ctx context.Context, program mcpconfig.Client, overHTTP bool) (mcpconfig.Server, error) {
	if !overHTTP {
		return mcpconfig.Server{Executable: s.program, Home: s.home}, nil
	}
	// No token is issued for a program that cannot use one.
	if _, err := program.Print(mcpconfig.HTTP("http://127.0.0.1", "")); err != nil {
		return mcpconfig.Server{}, err
	}
	token, err := do(ctx, s, control.IssueToken, control.Name{Name: cmp.Or(program.ID, "http")})
	if err != nil {
		return mcpconfig.Server{}, err
	}
	return mcpconfig.HTTP(s.broker.Runtime().MCPURL, token), nil
}

func (s *shell) showEntry(program mcpconfig.Client, server mcpconfig.Server) error {
	entry, err := program.Print(server)
	if err != nil {
		return err
	}
	var value any = map[string]any{"text": entry, "files": program.Files}
	if json.Valid([]byte(entry)) {
		value = json.RawMessage(entry)
	}
	s.show(value, func() {
		s.say("%s", entry)
		if program.ID == "" {
			s.remark("To edit a program's own file: tabwarden config %s --install", strings.Join(knownClients(), "|"))
		} else if len(program.Files) > 0 {
			s.remark("It belongs in %s. --install puts it there.", program.Files[0])
		}
	})
	return nil
}

// showChanges also names the files that were changed before another one failed.
func (s *shell) showChanges(program mcpconfig.Client, changes []mcpconfig.Change, skills []string, outcome string, err error) error {
	type edit struct {
		File   string `json:"file"`
		Backup string `json:"backup,omitempty"`
	}
	edits := []edit{}
	for _, change := range changes {
		edits = append(edits, edit{change.File, change.Backup})
	}
	for _, file := range skills {
		edits = append(edits, edit{File: file})
	}
	tell := s.say
	if err != nil {
		tell = s.remark
	} else if s.json {
		s.printJSON(map[string]any{"ok": true, "changed": edits})
		return nil
	}
	for _, e := range edits {
		tell("Changed %s%s", e.File, when(e.Backup != "", " (backup: "+e.Backup+")"))
	}
	if err == nil {
		tell("%s is %s%s.%s", program.Title, when(len(edits) == 0, "already "), outcome, when(len(edits) > 0, " Restart it to see the change."))
	}
	return err
}

func (s *shell) skillCommand() *cobra.Command {
	return s.command("skill", "Print the skill file that teaches an agent to work in two calls", cobra.NoArgs, func(context.Context, []string) error {
		s.done("%s", skill.Text)
		return nil
	})
}
