package extra

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"tabwarden/broker/model"
)

// everything stands for all names or domains.
const everything = "*"

type cookie struct {
	Name, Value, Domain, Path, SameSite string
	Secure, HTTPOnly, Session           bool
	Expires                             float64
	PartitionKey                        any
}

func (k cookie) host() string { return strings.TrimPrefix(k.Domain, ".") }

func (k cookie) String() string {
	line := fmt.Sprintf("%s%s %s=%s", k.Domain, k.Path, k.Name, exact(k.Value))
	if k.Secure {
		line += " secure"
	}
	if k.HTTPOnly {
		line += " http_only"
	}
	if k.SameSite != "" {
		line += " same_site=" + k.SameSite
	}
	if !k.Session {
		line += " until " + minute(time.Unix(int64(k.Expires), 0))
	}
	return line
}

// cookieSite returns the address whose cookies a call means: its domain's, or else its tab's.
func (c *call) cookieSite(args dataArgs) (string, error) {
	if args.Domain == "" {
		top, err := c.mainFrame(c.tab())
		return top.URL, err
	}
	if strings.ContainsAny(args.Domain, "/:*?#@ ") {
		return "", invalid("%q is not a domain. Give one such as example.com.", args.Domain)
	}
	return c.Admit(c, "https://"+strings.ToLower(strings.TrimPrefix(args.Domain, "."))+"/")
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func within(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// cookies returns those that the call names, on sites that the rules allow.
func (c *call) cookies(args dataArgs) ([]cookie, error) {
	wanted := func(k cookie) bool { return c.MayRead("https://" + k.host() + "/") }
	if args.Domain != everything {
		site, err := c.cookieSite(args)
		if err != nil {
			return nil, err
		}
		host, allowed := hostOf(site), wanted
		wanted = func(k cookie) bool {
			if args.Domain == "" {
				return k.Domain == host || strings.HasPrefix(k.Domain, ".") && within(host, k.host())
			}
			return k.host() == host || within(k.host(), host) && allowed(k)
		}
	}
	var jar struct{ Cookies []cookie }
	if err := c.tab().send(c, "Network.getAllCookies", nil, &jar); err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(jar.Cookies, func(k cookie) bool {
		return !wanted(k) || args.Name != "" && args.Name != everything && k.Name != args.Name || args.Path != "" && k.Path != args.Path
	})
	slices.SortFunc(found, func(a, b cookie) int {
		return cmp.Or(cmp.Compare(a.host(), b.host()), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return found, nil
}

func listCookies(c *call, args dataArgs) (string, error) {
	found, err := c.cookies(args)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, k := range found {
		lines = append(lines, k.String())
	}
	return list("cookie", lines, args.Find), nil
}

func setCookie(c *call, args dataArgs) (string, error) {
	site, err := c.cookieSite(args)
	if err != nil {
		return "", err
	}
	args.Path = cmp.Or(args.Path, "/")
	params := object{"name": args.Name, "value": *args.Value, "path": args.Path, "secure": args.Secure, "httpOnly": args.HTTPOnly}
	if args.Domain == "" {
		params["url"] = site
	} else {
		params["domain"] = args.Domain
	}
	if args.SameSite != "" {
		params["sameSite"] = args.SameSite
	}
	if args.MaxAge != 0 {
		params["expires"] = time.Now().Unix() + int64(args.MaxAge)
	}
	if err := c.tab().send(c, "Network.setCookie", params, nil); err != nil {
		return "", err
	}
	// Chrome reports success for some cookies that it does not keep.
	found, err := c.cookies(args)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(found, func(k cookie) bool { return k.Value == *args.Value }) {
		return "", model.Fail(model.NotApplied, "The browser did not keep the cookie. Check its value and attributes: same_site None needs secure.")
	}
	return "set 1 cookie", nil
}

func deleteCookies(c *call, args dataArgs) (string, error) {
	domain := strings.ToLower(strings.TrimPrefix(args.Domain, "."))
	if suffix, _ := publicsuffix.PublicSuffix(domain); domain != "" && domain != "localhost" && domain == suffix && net.ParseIP(domain) == nil {
		return "", invalid("Deleting on all of %q would sign the person out of many sites. Name one site's domain.", args.Domain)
	}
	found, err := c.cookies(args)
	if err != nil {
		return "", err
	}
	found = slices.DeleteFunc(found, func(k cookie) bool { return !hasText(k.String(), args.Find) })
	for i, k := range found {
		params := object{"name": k.Name, "domain": k.Domain, "path": k.Path}
		if k.PartitionKey != nil {
			params["partitionKey"] = k.PartitionKey
		}
		if err := c.tab().send(c, "Network.deleteCookies", params, nil); err != nil {
			return "deleted " + count(i, "cookie"), err
		}
	}
	return "deleted " + count(len(found), "cookie"), nil
}
