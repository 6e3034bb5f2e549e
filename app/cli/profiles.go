package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func (s *shell) profilesCommand() *cobra.Command {
	command := s.family("profiles", "List and manage browser profiles", s.listProfiles,
		s.createProfileCommand(),
		s.onProfile("open NAME", "Start a profile's browser", func(ctx context.Context, name string) error {
			return s.showProfile(do(ctx, s, control.OpenProfile, control.Name{Name: name}))
		}),
		s.onProfile("show NAME", "Bring a profile's window to the front", func(ctx context.Context, name string) error {
			return change(ctx, s, control.ShowProfile, control.Name{Name: name}, "Showing %s.", name)
		}),
		s.onProfile("stop NAME", "Close a profile's browser; its logins stay", func(ctx context.Context, name string) error {
			return s.showProfile(do(ctx, s, control.StopProfile, control.Name{Name: name}))
		}),
		s.labelProfileCommand(),
		s.command("attach NAME [URL]", "Add a browser by its debugging URL, or find a running Chrome", cobra.RangeArgs(1, 2),
			func(ctx context.Context, args []string) error {
				return s.showProfile(do(ctx, s, control.AttachProfile, control.Attachment{Name: args[0], URL: optional(args, 1)}))
			}),
		s.command("remove NAME", "Forget a profile, by its whole name; a managed one loses its logins", cobra.ExactArgs(1), s.removeProfile),
		s.adsPowerCommand())
	command.Aliases, command.SuggestFor = []string{"browsers"}, []string{"label", "ensure"}
	return command
}

func (s *shell) listProfiles(state control.State) {
	list(s, state.Profiles, "No profiles yet. Make one with: tabwarden profiles create NAME", "PROFILE,KIND,GROUP,STATE,AGENTS", func(p control.Profile) []string {
		return []string{p.Name, string(p.Kind), p.Group, describeState(p), cmp.Or(strings.Join(p.Agents, ", "), p.Problem)}
	})
}

func describeState(p control.Profile) string {
	return string(p.State) + when(p.Paused, ", paused") + when(p.Killed, ", killed")
}

func (s *shell) showProfile(p control.Profile, err error) error {
	if err == nil {
		s.show(p, func() {
			s.say("%s (%s%s) is %s.", p.Name, p.Kind, when(p.Group != "", ", group "+p.Group), describeState(p))
		})
	}
	return err
}

// onProfile makes a command whose one argument is a profile's name or a unique prefix.
func (s *shell) onProfile(use, short string, run func(ctx context.Context, name string) error) *cobra.Command {
	command := s.command(use, short, cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		if err := s.resolveProfile(ctx, &args[0]); err != nil {
			return err
		}
		return run(ctx, args[0])
	})
	command.ValidArgsFunction = s.completeProfiles
	return command
}

// resolveProfile replaces a name or a unique prefix with the profile's name. It leaves "" alone.
func (s *shell) resolveProfile(ctx context.Context, name *string) error {
	if *name == "" || *name == s.resolved {
		return nil
	}
	state, err := s.state(ctx)
	if err != nil {
		return err
	}
	if s.resolved, err = matchProfile(state.Profiles, *name); err == nil {
		*name = s.resolved
	}
	return err
}

func matchProfile(all []control.Profile, given string) (string, error) {
	startsWith := func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(given)) }
	for _, matches := range []func(control.Profile) bool{
		func(p control.Profile) bool { return p.Name == given },
		func(p control.Profile) bool {
			return strings.EqualFold(p.Name, given) || strings.EqualFold(p.DisplayName, given)
		},
		func(p control.Profile) bool { return startsWith(p.Name) || startsWith(p.DisplayName) },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(p control.Profile) bool { return !matches(p) })
		if len(found) == 1 {
			return found[0].Name, nil
		}
		if len(found) > 1 {
			return "", model.Fail(model.ProfileAmbiguous, "%q could be %s. Give more of the name.", given, few(profileNames(found)))
		}
	}
	return "", model.Fail(model.ProfileNotFound, "No profile starts with %q. %s", given,
		cmp.Or(when(len(all) > 0, "There are: "+few(profileNames(all))+"."), "Make one with tabwarden profiles create."))
}

func profileNames(profiles []control.Profile) (names []string) {
	for _, p := range profiles {
		names = append(names, p.Name)
	}
	return names
}

// few lists the first of perhaps hundreds.
func few(names []string) string {
	const most = 20
	return strings.Join(names[:min(len(names), most)], ", ") + when(len(names) > most, " and more")
}

// completeProfiles starts no broker: a Tab key should not.
func (s *shell) completeProfiles(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var state control.State
	if broker, err := client.Connect(command.Context(), s.home); err == nil {
		state, _ = client.Do(command.Context(), broker, control.Status, control.None{})
	}
	return profileNames(state.Profiles), cobra.ShellCompDirectiveNoFileComp
}

func (s *shell) profileFlag(command *cobra.Command, name *string, help string) {
	command.Flags().StringVarP(name, "profile", "p", *name, help)
	_ = command.RegisterFlagCompletionFunc("profile", s.completeProfiles) // It fails only for a flag that is missing.
}

func (s *shell) createProfileCommand() *cobra.Command {
	var profile control.NewProfile
	command := s.command("create NAME", "Make a profile with no logins", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		profile.Name = args[0]
		return s.showProfile(do(ctx, s, control.CreateProfile, profile))
	})
	command.Flags().StringVar(&profile.Group, "group", "", "put it in this `GROUP`")
	command.Flags().BoolVar(&profile.AdsPower, "adspower", false, "make it in AdsPower")
	return command
}

func (s *shell) labelProfileCommand() *cobra.Command {
	var group string
	var command *cobra.Command
	command = s.command("label NAME [NEW-NAME]", "Rename a profile, or move it to a group", cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
		label := control.Label{Profile: args[0]}
		if len(args) == 2 {
			label.Name = &args[1]
		}
		if command.Flags().Changed("group") {
			label.Group = &group
		} else if label.Name == nil {
			return usage("There is nothing to change. Give a new name or --group.")
		}
		if err := s.resolveProfile(ctx, &label.Profile); err != nil {
			return err
		}
		return s.showProfile(do(ctx, s, control.LabelProfile, label))
	})
	command.Flags().StringVar(&group, "group", "", "its `GROUP`; empty for none")
	return command
}

func (s *shell) removeProfile(ctx context.Context, args []string) error {
	if !s.agrees(ctx, "Remove "+args[0]+"? A managed profile's logins are deleted for good.") {
		return model.Fail(model.Denied, "Nothing was removed.")
	}
	return change(ctx, s, control.RemoveProfile, control.Name{Name: args[0]}, "Removed %s.", args[0])
}

func (s *shell) adsPowerCommand() *cobra.Command {
	var login control.AdsPowerLogin
	var keyFile string
	command := s.command("adspower [URL]", "Connect AdsPower's Local API, so that its profiles are listed", cobra.MaximumNArgs(1),
		func(ctx context.Context, args []string) error {
			login.URL = optional(args, 0)
			if keyFile != "" {
				key, err := s.readFile(ctx, keyFile)
				if err != nil {
					return err
				}
				login.Key = strings.TrimSpace(key)
			}
			return change(ctx, s, control.SetAdsPower, login, "AdsPower is %sconnected.", when(login.Off, "dis"))
		})
	command.Flags().StringVar(&login.Key, "key", "", "its API `KEY`, if it asks for one")
	command.Flags().StringVar(&keyFile, "key-file", "", "read the key from this `FILE` (- for standard input), out of the shell's history")
	command.Flags().BoolVar(&login.Off, "off", false, "disconnect it")
	command.MarkFlagsMutuallyExclusive("key", "key-file", "off")
	return command
}
