package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/client"
)

func (s *shell) tabsCommand() *cobra.Command {
	show := func(ctx context.Context, _ []string) error {
		tabs, err := s.listTabs(ctx)
		if err == nil {
			list(s, tabs, "This session has no tabs. Open one with: tabwarden open URL", "TAB,PROFILE,TITLE,URL", func(tab client.Tab) []string {
				return []string{tab.Ref, tab.Profile, tab.Title, tab.URL + " " + tab.Note}
			})
		}
		return err
	}
	command := s.toolCommand("tabs", "List the session's tabs and those shared with agents", cobra.NoArgs, show)
	command.AddCommand(
		s.toolCommand("list", "List them", cobra.NoArgs, show),
		s.closeCommand(),
		s.tabActionCommand("show", "Bring a tab to the front", "show"),
		s.tabActionCommand("claim", "Take a shared tab", "claim"),
		s.tabActionCommand("release", "Hand tabs to the person", "release"))
	return command
}

func (s *shell) tabActionCommand(verb, short, action string) *cobra.Command {
	return s.toolCommand(verb+" [TAB...]", short, cobra.ArbitraryArgs, func(ctx context.Context, tabs []string) error {
		return s.onTabs(ctx, action, tabs)
	})
}

func (s *shell) onTabs(ctx context.Context, action string, tabs []string) error {
	call := arguments{"action": action, "tabs": tabRefs(tabs)}
	if len(tabs) == 0 {
		call["tabs"] = tabsToChoose
	}
	return s.run(ctx, "browser_tabs", call)
}

func (s *shell) closeCommand() *cobra.Command {
	var all bool
	var url string
	var except []string
	var command *cobra.Command
	command = s.toolCommand("close [TAB...]", "Close the tab, those named, or those that match", cobra.ArbitraryArgs, func(ctx context.Context, named []string) error {
		changed := command.Flags().Changed
		switch {
		case changed("url") && url == "", changed("except") && len(except) == 0:
			return usage("--url or --except is empty. To close every tab, give --all alone.")
		case !all && url == "" && len(except) == 0:
			return s.onTabs(ctx, "close", named)
		case len(named) > 0 || changed("tab"):
			return usage("Name tabs, or choose them with --all, --url and --except, but not both.")
		}
		return s.closeMatching(ctx, url, tabRefs(except))
	})
	command.Flags().BoolVar(&all, "all", false, "every tab that the session opened")
	command.Flags().StringVar(&url, "url", "", "those with this `TEXT` in their address")
	command.Flags().StringSliceVar(&except, "except", nil, "all but these `TABS`")
	return command
}

func (s *shell) closeMatching(ctx context.Context, url string, except []string) error {
	tabs, err := s.listTabs(ctx)
	if err != nil {
		return err
	}
	for _, kept := range except {
		if !slices.ContainsFunc(tabs, func(tab client.Tab) bool { return tab.Ref == kept }) {
			return usage("Nothing was closed, because there is no tab %q to keep. Run tabwarden tabs.", kept)
		}
	}
	var matching []string
	for _, tab := range tabs {
		if tab.Held() && !tab.Shared() && strings.Contains(strings.ToLower(tab.URL), strings.ToLower(url)) && !slices.Contains(except, tab.Ref) {
			matching = append(matching, tab.Ref)
		}
	}
	if len(matching) == 0 {
		s.done("No tab matches, so none was closed.")
		return nil
	}
	return s.onTabs(ctx, "close", matching)
}

// tabRef lets 3 stand for t3.
func tabRef(given string) string { return when(isNumber(given), "t") + given }

func tabRefs(given []string) (refs []string) {
	for _, tab := range given {
		refs = append(refs, tabRef(tab))
	}
	return refs
}
