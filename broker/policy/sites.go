// Package policy holds the judgements that need no state: which addresses agents may open, which
// site rule applies, and what looks like a payment.
package policy

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"tabwarden/broker/model"
)

// Blank is the one address without a host that agents may open.
const Blank = "about:blank"

const maxURLBytes = 64 << 10

var (
	hasScheme    = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	hostAndPort  = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
	hostInURL    = regexp.MustCompile(`(?i)^(?:blob:|filesystem:)?(?:https?|wss?):[/\\]*(?:[^/\\?#]*@)?(\[[^\]]*\]|[^/\\?#:]*)`)
	browserHosts = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	// Browsers drop these anywhere in an address.
	ignoredInURL = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// Address checks a URL that an agent wants to open, and completes one that has no scheme.
func Address(raw string) (string, error) {
	if len(raw) > maxURLBytes {
		return "", model.Fail(model.PayloadTooLarge, "The URL is longer than %d bytes. Use a shorter one.", maxURLBytes)
	}
	address := ignoredInURL.Replace(strings.TrimSpace(raw))
	if strings.EqualFold(address, Blank) {
		return Blank, nil
	}
	if address != "" && !strings.ContainsAny(address[:1], `/\.`) && (!hasScheme.MatchString(address) || hostAndPort.MatchString(address)) {
		scheme := "https://"
		host := Host(scheme + address)
		if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
			scheme = "http://"
		}
		address = scheme + address
	}
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if scheme != "http" && scheme != "https" {
		return "", model.Fail(model.URLNotAllowed, "Agents open only http, https and about:blank, not %.80q. Give a web address.", raw)
	}
	if host := Host(address); host == "" || strings.ContainsAny(host, " <>") {
		return "", model.Fail(model.InvalidArgument, "%.80q has no valid host. Give an address such as https://example.com/.", raw)
	}
	return address, nil
}

// Host returns a web URL's host in the one spelling that a browser would contact, or "" for any other URL.
func Host(address string) string {
	match := hostInURL.FindStringSubmatch(ignoredInURL.Replace(address))
	if match == nil {
		return ""
	}
	host := match[1]
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.Unmap().String()
	}
	if unescaped, err := url.PathUnescape(host); err == nil {
		host = unescaped
	}
	if ascii, err := browserHosts.ToASCII(host); err == nil {
		host = ascii
	}
	return dottedQuad(strings.TrimRight(strings.ToLower(host), "."))
}

// dottedQuad rewrites the short, octal and hexadecimal forms of an IPv4 address, which browsers accept.
func dottedQuad(host string) string {
	parts := strings.Split(host, ".")
	var ip uint64
	for i, part := range parts {
		number, err := strconv.ParseUint(part, 0, 32)
		if err != nil || i > 3 {
			return host
		}
		if i < len(parts)-1 {
			number <<= 8 * (3 - i)
		}
		ip += number
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}).String()
}

// Site returns the registrable domain of a web URL, or its host where it has none.
func Site(address string) string {
	host := Host(address)
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// Local reports whether a URL shows this computer's files or the browser's own pages.
func Local(address string) bool {
	for _, prefix := range []string{"https://", "http://", Blank, "about:srcdoc", "data:", "blob:null", "chrome-error:"} {
		if strings.HasPrefix(address, prefix) {
			return false
		}
	}
	return address != "" && Host(address) == ""
}
