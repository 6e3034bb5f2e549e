package relay

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// ipv6Household is the prefix that one subscriber usually controls in full.
const ipv6Household = 64

// proxies are the peers whose X-Forwarded headers are believed.
type proxies []netip.Prefix

func (p proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// vouchFor reports whether a trusted proxy says that the request reached it over TLS.
func (p proxies) vouchFor(r *http.Request) bool {
	schemes := forwarded(r, "X-Forwarded-Proto")
	return p.trusts(parseAddress(r.RemoteAddr)) && slices.Contains([]string{"https", "wss"}, schemes[len(schemes)-1])
}

// source names the sender for rate limits: the nearest hop that is not a trusted proxy. Hops beyond
// it are whatever the sender chose to write.
func (p proxies) source(r *http.Request) string {
	address := parseAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(forwarded(r, "X-Forwarded-For")) {
		if !p.trusts(address) || hop == "" {
			break
		}
		address = parseAddress(hop)
	}
	if address.Is6() {
		return netip.PrefixFrom(address, ipv6Household).Masked().String()
	}
	return address.String()
}

// forwarded returns the items of a header, and one empty item if there is none.
func forwarded(r *http.Request, header string) []string {
	return strings.Split(strings.ReplaceAll(strings.Join(r.Header.Values(header), ","), " ", ""), ",")
}

// parseAddress reads an IP address with or without a port.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap()
}
