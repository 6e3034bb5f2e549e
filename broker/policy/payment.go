package policy

import (
	"regexp"
	"strings"
	"sync"
)

var (
	paying = lazy(`\b(pay|paypal|buy|purchase|donate|order now|book now|subscribe now|top up|place (a |my |your |the )?(order|bid)` +
		`|(confirm|complete|submit|finish|make|send|authori[sz]e) (a |my |your |the |and )?(order|payment|booking|checkout|subscription|transfer|donation)` +
		`|(send|transfer|withdraw|add) (money|funds)|start (my |your )?(paid )?(subscription|membership)` +
		`|kaufen|bezahlen|zahlungspflichtig|payer|acheter|pagar|comprar|acquista|paga|betalen)\b` +
		`|支付|付款|购买|購買|下单|下單|提交订单|确认订单|转账|充值|購入|注文を確定|支払|결제|구매|оплатить|купить`)
	// These name a page about payments rather than make one.
	aboutPaying = lazy(`\b(history|methods?|options|settings|polic(y|ies)|how to|learn)\b|方式|记录|历史|履歴`)
	// A price makes a vaguer verb count.
	pricedAction = lazy(`\b(subscribe|upgrade|order|confirm|send|transfer|renew|rent|book|checkout|continue)\b.*([$€£¥₹] ?\d|\d ?(€|元|usd|eur))`)
	retreating   = lazy(`\b(cancel|back|close|remove|edit|apply)\b|取消|返回`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// LooksLikePayment reports whether activating a control may spend money. cardFields says that its
// form asks for a card number.
func LooksLikePayment(role, name string, cardFields bool) bool {
	switch role {
	case "textbox", "searchbox", "combobox", "checkbox", "radio", "option", "tab", "switch", "heading":
		return false
	}
	name = strings.ToLower(name)
	if cardFields && role == "button" && !retreating().MatchString(name) {
		return true
	}
	return name != "" && (pricedAction().MatchString(name) || paying().MatchString(name) && !aboutPaying().MatchString(name))
}
