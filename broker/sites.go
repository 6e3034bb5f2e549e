package broker

import (
	"context"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

type ruleKey struct{ site, profile string }

// ruleOn says whether a session may use a URL in a profile. For Ask it also returns what the
// person would have to allow. Locked.
func (b *Broker) ruleOn(s *session, p *profile, url string) (control.Verdict, store.Allowance) {
	if policy.Local(url) {
		return control.Block, store.Allowance{}
	}
	if len(b.rules) == 0 {
		return control.Allow, store.Allowance{}
	}
	host := policy.Host(url)
	if host == "" {
		return control.Allow, store.Allowance{}
	}
	verdict, site := policy.Judge(host, p.Ref, func(site, profile string) (control.Verdict, bool) {
		verdict, ok := b.rules[ruleKey{site, profile}]
		return verdict, ok
	})
	allowance := store.Allowance{Client: s.Client, Kind: control.AskSite, Profile: p.Ref, Subject: site}
	if verdict == control.Ask && b.allowed(s, allowance) {
		verdict = control.Allow
	}
	return verdict, allowance
}

// mayRead reports whether a session may use a URL without a question to the person. Locked.
func (b *Broker) mayRead(s *session, p *profile, url string) bool {
	verdict, _ := b.ruleOn(s, p, url)
	return verdict != control.Ask && verdict != control.Block
}

// blocks reports whether the rules forbid a URL outright. Locked.
func (b *Broker) blocks(s *session, p *profile, url string) bool {
	verdict, _ := b.ruleOn(s, p, url)
	return verdict == control.Block
}

// whyHidden returns why a session may not know what a tab shows now, or nil. Locked.
func (b *Broker) whyHidden(s *session, t *tab) error {
	switch {
	case t.HandedOver:
		return errHandedOver(t)
	case t.SharedSite == "" && !b.granted(s, t.profile, model.MayUse):
		return errGrantTaken(t.profile)
	case !b.mayRead(s, t.profile, t.url):
		return errBlocked(t.url)
	}
	return t.staysShared(t.url)
}

// maySee reports whether a session may know what a tab shows now. Locked.
func (b *Broker) maySee(s *session, t *tab) bool { return b.whyHidden(s, t) == nil }

// ownerMaySee reports whether the session that holds a tab may look at it at this moment. Locked.
func (b *Broker) ownerMaySee(t *tab) bool {
	w := t.workspace
	return w != nil && !t.gone && b.hold(w.owner, t.profile, w) == nil && b.maySee(w.owner, t)
}

// staysShared fails if the tab is one that the person shared and the URL is on another site.
func (t *tab) staysShared(url string) error {
	if t.SharedSite == "" || policy.Site(url) == t.SharedSite {
		return nil
	}
	return model.Fail(model.SiteBlocked, "The person shared tab %s on %s only. Ask them to share it again, or open a tab of your own.", t.Ref, t.SharedSite)
}

// admitSite applies the site rules to a URL, asking the person where they say so. ticket may be nil.
func (b *Broker) admitSite(ctx context.Context, ticket *Ticket, s *session, p *profile, url string) error {
	q, err := try(b, func() (*question, error) {
		switch verdict, allowance := b.ruleOn(s, p, url); verdict {
		case control.Block:
			return nil, errBlocked(url)
		case control.Ask:
			shown := control.Confirmation{Profile: p.Name, Site: allowance.Subject, Detail: clip(url, maxShownURL)}
			return b.allowanceQuestion(s, allowance, shown, "visiting "+allowance.Subject), nil
		}
		return nil, nil
	})
	if q != nil {
		_, err = b.ask(ctx, ticket, *q)
	}
	return err
}

func errBlocked(url string) error {
	if host := policy.Host(url); host != "" {
		return model.Fail(model.SiteBlocked, "The person's rules keep agents off %s. Do the task without it, or ask them.", host)
	}
	return model.Fail(model.URLNotAllowed, "Agents use only http, https and about:blank pages. Open a web address.")
}

// restricts reports whether any rule keeps agents from any site in a profile. Locked.
func (b *Broker) restricts(p *profile) bool {
	for key, verdict := range b.rules {
		if (verdict == control.Ask || verdict == control.Block) && (key.profile == "" || key.profile == p.Ref) {
			return true
		}
	}
	return false
}
