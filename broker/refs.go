package broker

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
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
	windowRef       = "n"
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

// inRefOrder returns the values of a map by ref, oldest first.
func inRefOrder[T any](byRef map[string]T) []T {
	values := make([]T, 0, len(byRef))
	for _, ref := range slices.SortedFunc(maps.Keys(byRef), compareRefs) {
		values = append(values, byRef[ref])
	}
	return values
}

func compareRefs(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
