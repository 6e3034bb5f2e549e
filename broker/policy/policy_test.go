package policy

import (
	"testing"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestAddressCompletesWhatPeopleType(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com":            "https://example.com",
		" example.com/a?b=c:d ":  "https://example.com/a?b=c:d",
		"localhost:3000/x":       "http://localhost:3000/x",
		"127.0.0.1:8080":         "http://127.0.0.1:8080",
		"HTTP://Example.com/%zz": "HTTP://Example.com/%zz",
		"About:Blank":            "about:blank",
	} {
		if got, err := Address(typed); got != want || err != nil {
			t.Errorf("Address(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestAddressRefusesAllButTheWeb(t *testing.T) {
	for _, typed := range []string{
		"file:///etc/hostname", " FILE:///x", "fi\tle:///x", "/etc/hostname", `C:\notes.txt`, `\\server\share`, "chrome://settings",
		"javascript:alert(1)", "data:text/html,x", "view-source:http://example.com", "about:settings", "blob:http://example.com/1", "",
	} {
		if got, err := Address(typed); !model.HasCode(err, model.URLNotAllowed) {
			t.Errorf("Address(%q) = %q, %v", typed, got, err)
		}
	}
	if _, err := Address("how to cook"); !model.HasCode(err, model.InvalidArgument) {
		t.Errorf("words passed for an address: %v", err)
	}
}

func TestHostHasOneSpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"bank.example": {
			"https://BANK.example./", "https://user:pw@bank.example:8443", `https:\\bank.example\@other.example`, "https:bank.example",
			"https://b%61nk.example", "https://ｂａｎｋ。example", "blob:https://bank.example/1", "https://a@b@bank.example?x=@other.example",
		},
		"127.0.0.1":             {"http://127.1", "http://2130706433", "http://0x7f.0.0.1", "http://0177.0.0.1", "http://[::ffff:127.0.0.1]:80"},
		"xn--bcher-kva.example": {"https://Bücher.example"},
		"":                      {"about:blank", "file:///x"},
	} {
		for _, spelling := range spellings {
			if got := Host(spelling); got != want {
				t.Errorf("Host(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestRuleSiteReadsWhatPeopleType(t *testing.T) {
	for _, typed := range []string{"Example.com", "*.example.com", "https://example.com/login", " example.com:443 ", ".example.com"} {
		if got, err := RuleSite(typed); got != "example.com" || err != nil {
			t.Errorf("RuleSite(%q) = %q, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "a b", "ex*ample.com", "file:///x"} {
		if got, err := RuleSite(typed); err == nil {
			t.Errorf("RuleSite(%q) = %q", typed, got)
		}
	}
}

func TestTheMostSpecificRuleWins(t *testing.T) {
	rules := map[[2]string]control.Verdict{
		{"*", ""}: control.Ask, {"shop.example", ""}: control.Allow, {"admin.shop.example", ""}: control.Block,
		{"shop.example", "p1"}: control.Block,
	}
	for _, c := range []struct {
		host, profile string
		verdict       control.Verdict
		site          string
	}{
		{"www.shop.example", "p2", control.Allow, "shop.example"},
		{"x.admin.shop.example", "p2", control.Block, "admin.shop.example"},
		{"www.shop.example", "p1", control.Block, "shop.example"},
		{"www.notshop.example", "p2", control.Ask, "notshop.example"},
	} {
		verdict, site := Judge(c.host, c.profile, func(site, profile string) (control.Verdict, bool) {
			verdict, ok := rules[[2]string{site, profile}]
			return verdict, ok
		})
		if verdict != c.verdict || site != c.site {
			t.Errorf("%s in %s: %s about %s, want %s about %s", c.host, c.profile, verdict, site, c.verdict, c.site)
		}
	}
}

func TestPaymentsAreToldFromTheirNeighbours(t *testing.T) {
	for _, name := range []string{"Pay", "Pay $12.00", "Place your order", "Buy now", "Confirm and pay", "Complete purchase", "Upgrade for €9", "立即支付", "Zahlungspflichtig bestellen"} {
		if !LooksLikePayment("button", name, false) {
			t.Errorf("%q is no payment", name)
		}
	}
	for _, name := range []string{"Add to cart", "Payment methods", "Purchase history", "Paypal settings", "Display", "Send", "Subscribe", "支付方式", ""} {
		if LooksLikePayment("button", name, false) {
			t.Errorf("%q is a payment", name)
		}
	}
	if !LooksLikePayment("button", "Continue", true) || LooksLikePayment("button", "Cancel", true) || LooksLikePayment("radio", "Pay by card", true) {
		t.Error("in a card form, only the buttons that go on are payments")
	}
}
