package policy

import (
	"net/netip"
	"regexp"
	"strings"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// AnySite is the site of a rule that covers all.
const AnySite = "*"

var plainHost = regexp.MustCompile(`^[a-z0-9_:-]+(\.[a-z0-9_-]+)*$`)

// RuleSite turns a site as people type it, such as "*.Example.com" or a whole URL, into a rule's site.
func RuleSite(typed string) (string, error) {
	site := strings.TrimSpace(typed)
	if site == AnySite {
		return AnySite, nil
	}
	if ip, err := netip.ParseAddr(site); err == nil {
		return ip.Unmap().String(), nil
	}
	if !strings.Contains(site, "://") {
		site = "https://" + site
	}
	host := strings.TrimLeft(Host(site), "*.")
	if !plainHost.MatchString(host) {
		return "", model.Fail(model.InvalidArgument, "%q is not a site. Give one such as example.com, or * for all.", typed)
	}
	return host, nil
}

// Covers reports whether a rule's site is the host or one of its parents.
func Covers(site, host string) bool {
	return site == AnySite || site == host || strings.HasSuffix(host, "."+site)
}

// Judge applies the most specific rule for a host, and between equals the profile's own. It also
// returns the site that an answer to Ask is about.
func Judge(host, profile string, rule func(site, profile string) (control.Verdict, bool)) (control.Verdict, string) {
	for site := host; ; {
		for _, scope := range []string{profile, ""} {
			verdict, ok := rule(site, scope)
			if !ok {
				continue
			}
			if site == AnySite {
				return verdict, Site("https://" + host)
			}
			return verdict, site
		}
		if site == AnySite {
			return control.Allow, host
		}
		var hasParent bool
		if _, site, hasParent = strings.Cut(site, "."); !hasParent {
			site = AnySite
		}
	}
}
