package page

import (
	"regexp"
	"strings"

	"tabwarden/broker/page/redact"
)

var (
	digitRun = regexp.MustCompile(`\b(\d{15,16}|\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}|\d{4}[ -]\d{6}[ -]\d{5})\b`)
	// cardNumber has the prefixes and lengths of the large card networks.
	cardNumber = regexp.MustCompile(`^((4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$`)
	separators = strings.NewReplacer(" ", "", "-", "")
)

// MaskCards hides card numbers wherever they stand in text.
func MaskCards(text string) string {
	if !hasLongNumber(text) {
		return text
	}
	return digitRun.ReplaceAllStringFunc(text, func(run string) string {
		if digits := separators.Replace(run); cardNumber.MatchString(digits) && passesLuhn(digits) {
			return redact.Mark
		}
		return run
	})
}

// hasLongNumber spares most text the regular expression, which is a hundred times slower.
func hasLongNumber(text string) bool {
	digits := 0
	for _, c := range []byte(text) {
		if c >= '0' && c <= '9' {
			if digits++; digits == 15 {
				return true
			}
		} else if c != ' ' && c != '-' {
			digits = 0
		}
	}
	return false
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
