package broker

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The prefixes of refs.
const (
	tabRef          = "t"
	workspaceRef    = "w"
	requestRef      = "r"
	profileRef      = "p"
	sessionRef      = "s"
	observationRef  = "o"
	confirmationRef = "c"
)

// refBlock is how many refs one write reserves. A restart skips the rest of a block.
const refBlock = 20

// newRef returns a ref that has never been given out in this home. Locked.
func (b *Broker) newRef(prefix string) string {
	setting := "refs." + prefix
	reserved, _ := strconv.Atoi(b.settings[setting])
	number := cmp.Or(b.lastRefs[prefix], reserved) + 1
	b.lastRefs[prefix] = number
	if number > reserved {
		logged(b.set(setting, strconv.Itoa(number+refBlock-1)))
	}
	return prefix + strconv.Itoa(number)
}

// digest is a digest that only this home can make, so that it gives nothing of its input away. Locked.
func (b *Broker) digest(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(b.settings[digestKeySetting]))
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// shortDigest stands in a ref for something of Chrome's, and stays the same across restarts. Locked.
func (b *Broker) shortDigest(parts ...string) string { return b.digest(parts...)[:8] }

// inRefOrder returns the values of a map by ref, oldest first.
func inRefOrder[T any](byRef map[string]T) []T {
	values := make([]T, 0, len(byRef))
	for _, ref := range slices.SortedFunc(maps.Keys(byRef), compareRefs) {
		values = append(values, byRef[ref])
	}
	return values
}

func compareRefs(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
