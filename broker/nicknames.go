package broker

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
)

var (
	nicknameFirsts = strings.Fields("amber brisk calm clever coral eager gentle golden jolly keen lively lucky mellow misty " +
		"noble olive proud quiet rapid rosy silver snowy sunny swift teal tidy vivid warm wise witty")
	nicknameSeconds = strings.Fields("badger birch brook cedar comet crane falcon fern finch harbor heron lark lotus maple " +
		"meadow otter owl panda pebble pine raven river robin sparrow spruce tiger tulip walnut willow wren")
)

// nickname turns a display name into lower-case letters of any script, digits, "-" and "_".
func nickname(displayName string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(displayName), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '_'
	}), "-")
}

// freeNickname returns an unused nickname for a display name, or two random words. Locked.
func (b *Broker) freeNickname(displayName string) string {
	base := nickname(displayName)
	if base == "" {
		base = nicknameFirsts[rand.N(len(nicknameFirsts))] + "-" + nicknameSeconds[rand.N(len(nicknameSeconds))]
	}
	name := base
	for n := 2; b.profileNames[name] != nil; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// nicknames lists profiles for an error message.
func nicknames(profiles []*profile) string {
	const shown = 30
	if len(profiles) == 0 {
		return "none yet"
	}
	var names []string
	for _, p := range profiles[:min(len(profiles), shown)] {
		names = append(names, p.Name)
	}
	if len(profiles) > shown {
		names = append(names, fmt.Sprintf("and %d more that browser_profiles lists", len(profiles)-shown))
	}
	return strings.Join(names, ", ")
}
