package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
)

func (s *shell) rulesCommand() *cobra.Command {
	return s.family("rules", "List and set the sites and folders that are open to agents", s.listRules,
		s.ruleCommand("allow", "Let agents open a site and its subdomains (* is every site)", control.SetRule, control.Allow),
		s.ruleCommand("ask", "Ask you before an agent opens it", control.SetRule, control.Ask),
		s.ruleCommand("block", "Keep agents off it", control.SetRule, control.Block),
		s.ruleCommand("allow-payments", "Allow it, and turn the payment check off there", control.SetRule, control.AllowPayments),
		s.ruleCommand("remove", "Remove its rule", control.RemoveRule, ""),
		s.family("folders", "List the folders that agents may read and write", s.listFolders,
			s.folderCommand("add", "Open a folder to agents", control.AddFolder, "Agents may use %s."),
			s.folderCommand("remove", "Close it again", control.RemoveFolder, "Agents may no longer use %s.")))
}

func (s *shell) listRules(state control.State) {
	list(s, state.Rules, "No site rules: agents may open any web site.", "SITE,VERDICT,PROFILE", func(rule control.Rule) []string {
		return []string{rule.Site, string(rule.Verdict), cmp.Or(rule.Profile, "(all)")}
	})
}

func (s *shell) listFolders(state control.State) {
	list(s, append([]string{state.Exchange}, state.Folders...), "", "FOLDER", func(folder string) []string { return []string{folder} })
}

func (s *shell) ruleCommand(verb, short string, op control.Op[control.Rule, control.None], verdict control.Verdict) *cobra.Command {
	rule := control.Rule{Verdict: verdict}
	command := s.command(verb+" SITE", short, cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		rule.Site = args[0]
		if err := s.resolveProfile(ctx, &rule.Profile); err != nil {
			return err
		}
		return change(ctx, s, op, rule, "%s in %s: %s.", rule.Site, cmp.Or(rule.Profile, "all profiles"), cmp.Or(verdict, "no rule"))
	})
	s.profileFlag(command, &rule.Profile, "only in this profile")
	return command
}

func (s *shell) folderCommand(verb, short string, op control.Op[control.Name, control.None], done string) *cobra.Command {
	return s.command(verb+" FOLDER", short, cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		folder, err := filepath.Abs(args[0])
		if err != nil || args[0] == "" {
			return usage("%q is not a folder. Give its path.", args[0])
		}
		return change(ctx, s, op, control.Name{Name: folder}, done, folder)
	})
}
