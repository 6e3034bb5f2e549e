package broker

import (
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

// verdicts are all that a rule can say, the loosest first.
var verdicts = []control.Verdict{control.AllowPayments, control.Allow, control.Ask, control.Block}

// ruleRow checks a rule as the person gives it. Locked.
func (b *Broker) ruleRow(rule control.Rule) (row store.Rule, err error) {
	row.Verdict = rule.Verdict
	if row.Site, err = policy.RuleSite(rule.Site); err == nil {
		row.Profile, err = b.refOf(rule.Profile)
	}
	return row, err
}

// SetRule adds or replaces a site rule. Earlier answers about that site no longer count.
func (b *Broker) SetRule(rule control.Rule) error {
	return b.locked(func() error {
		row, err := b.ruleRow(rule)
		if err != nil {
			return err
		}
		if !slices.Contains(verdicts, rule.Verdict) {
			return model.Fail(model.InvalidArgument, "%.40q is not a rule. Choose allow, allow-payments, ask or block.", rule.Verdict)
		}
		if err := b.save(row); err != nil {
			return err
		}
		b.rules[ruleKey{row.Site, row.Profile}] = row.Verdict
		return b.ruleChanged(row, "set "+row.Site+" to "+string(row.Verdict))
	})
}

// RemoveRule deletes a site rule.
func (b *Broker) RemoveRule(rule control.Rule) error {
	return b.locked(func() error {
		row, err := b.ruleRow(rule)
		if err != nil {
			return err
		}
		if _, ok := b.rules[ruleKey{row.Site, row.Profile}]; !ok {
			return model.Fail(model.NotFound, "There is no such rule for %s. See tabwarden rules.", row.Site)
		}
		if err := b.erase(row); err != nil {
			return err
		}
		delete(b.rules, ruleKey{row.Site, row.Profile})
		return b.ruleChanged(row, "removed the rule for "+row.Site)
	})
}

func (b *Broker) ruleChanged(row store.Rule, change string) error {
	b.auditPerson(b.nameOf(row.Profile), change)
	for _, t := range b.tabs {
		b.rulesChanged(t)
	}
	return b.dropAllowances(func(a store.Allowance) bool {
		return a.Kind == control.AskSite && policy.Covers(row.Site, a.Subject) && (row.Profile == "" || row.Profile == a.Profile)
	})
}
