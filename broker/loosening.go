package broker

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
)

// An agent with a shell can run our commands. So once the tray has used a home, a command that
// would loosen a rule there needs the person's yes. Each Loosens method describes such a change in
// the person's words, or returns "" for a change that loosens nothing.

// shellIsPerson reports whether only serve has ever used this home. Locked.
func (b *Broker) shellIsPerson() bool { return b.settings[trayUsedSetting] == "" }

// ShellIsPerson reports whether the command line speaks for the person in this home.
func (b *Broker) ShellIsPerson() bool { return get(b, b.shellIsPerson) }

// ApproveChange asks the person about a change that the command line wants.
func (b *Broker) ApproveChange(ctx context.Context, change string) error {
	switch {
	case change == "" || b.ShellIsPerson():
		return nil
	case !b.tray:
		return model.Fail(model.NoAnswer, "This needs the person's yes (%s), and the Tabwarden app is not running to ask them. Start the app and try again.", change)
	}
	_, err := b.ask(ctx, nil, question{
		Kind: control.AskChange, Client: model.ShellClient, Detail: change,
		why: change, topic: "change " + change,
	})
	return err
}

// ResumeLoosens describes a resume.
func (b *Broker) ResumeLoosens(scope control.Scope) string {
	return "resume " + cmp.Or(scope.Workspace, scope.Client, scope.Profile, "everything")
}

// AnswerLoosens describes an answer other than a refusal.
func (b *Broker) AnswerLoosens(answer control.Answer) string {
	return get(b, func() string {
		c, err := b.confirmationFor(answer)
		// Even skipping a handover lets the agent back into the tab.
		if err != nil || refuses(answer.Choice) && c.Kind != control.AskHandover {
			return ""
		}
		change := fmt.Sprintf("answer %q to %s about %s", answer.Choice, c.Client, c.why)
		if answer.Scripts || answer.Data || answer.WholeGroup || answer.Text != "" {
			change += fmt.Sprintf(" (scripts: %t, cookies and history: %t, whole group: %t, text: %q)", answer.Scripts, answer.Data, answer.WholeGroup, answer.Text)
		}
		return change
	})
}

// AdmittingLoosens describes letting a revoked client back in.
func (b *Broker) AdmittingLoosens(client control.Name) string {
	if !b.IsRevoked(client.Name) {
		return ""
	}
	return "let " + client.Name + " connect again"
}

// GrantLoosens describes a grant that gives more than the one that it replaces.
func (b *Broker) GrantLoosens(g control.Grant) string {
	return get(b, func() string {
		row, err := b.grantRow(g)
		before, had := b.grants[keyOfGrant(row)]
		widens := g.Scripts && !before.Scripts || g.Data && !before.Data
		if err == nil && had && !widens {
			return ""
		}
		return describeGrant(g)
	})
}

// RuleLoosens describes any rule but a block, or an ask that overrides no block.
func (b *Broker) RuleLoosens(rule control.Rule) string {
	site, _ := policy.RuleSite(rule.Site)
	switch {
	case rule.Verdict == control.Block:
		return ""
	case rule.Verdict == control.Ask && !get(b, func() bool { return b.blockedAnywhere(site) }):
		return ""
	}
	return fmt.Sprintf("set %s to %s in %s", site, rule.Verdict, cmp.Or(rule.Profile, "every profile"))
}

// blockedAnywhere reports whether any profile's rules block a site. Locked.
func (b *Broker) blockedAnywhere(site string) bool {
	for key, verdict := range b.rules {
		if verdict == control.Block && policy.Covers(key.site, site) {
			return true
		}
	}
	return false
}

// RuleRemovalLoosens describes removing any rule but one that allows payments.
func (b *Broker) RuleRemovalLoosens(rule control.Rule) string {
	return get(b, func() string {
		row, err := b.ruleRow(rule)
		if err == nil && b.rules[ruleKey{row.Site, row.Profile}] == control.AllowPayments {
			return ""
		}
		return "remove the rule for " + row.Site
	})
}

// LabelLoosens describes a change of group, which may bring a profile under a grant.
func (b *Broker) LabelLoosens(label control.Label) string {
	if label.Group == nil || *label.Group == "" {
		return ""
	}
	return fmt.Sprintf("move %s to the group %s", label.Profile, *label.Group)
}

// EndingLoosens describes ending a paused workspace, which would free its agent to begin another.
func (b *Broker) EndingLoosens(workspace control.Name) string {
	return get(b, func() string {
		if w := b.workspaces[workspace.Name]; w == nil || !w.Paused {
			return ""
		}
		return "end the paused workspace " + workspace.Name
	})
}

// ConfigLoosens describes a change of any setting but the look.
func (b *Broker) ConfigLoosens(config home.Config) string {
	before := b.Config()
	before.Language, before.Theme = config.Language, config.Theme
	if reflect.DeepEqual(before, config) {
		return ""
	}
	return fmt.Sprintf("change the settings (browser %q, flags %q)", config.Browser, config.BrowserArgs)
}
