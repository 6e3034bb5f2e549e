// Package words says things in the person's language, the same way in the menu, window and pop-ups.
package words

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/jeandeaual/go-locale"
)

//go:embed zh.json
var chineseJSON []byte

var (
	inChinese atomic.Bool
	// chinese maps each English text to its translation.
	chinese = sync.OnceValue(func() (translations map[string]string) {
		_ = json.Unmarshal(chineseJSON, &translations) // a test holds the file to be complete
		return translations
	})
	systemLanguage = sync.OnceValue(func() string {
		language, _ := locale.GetLanguage() // an unknown language reads as English
		return language
	})
)

// SetLanguage chooses "en" or "zh" for the whole process. Empty follows the system.
func SetLanguage(language string) {
	if language == "" {
		language = systemLanguage()
	}
	inChinese.Store(language == "zh")
}

// Chinese reports whether the language is Chinese.
func Chinese() bool { return inChinese.Load() }

// T translates an English text and formats it like fmt.Sprintf.
func T(english string, args ...any) string {
	if Chinese() {
		if translated, ok := chinese()[english]; ok {
			return fmt.Sprintf(translated, args...)
		}
	}
	return fmt.Sprintf(english, args...)
}

// N is T for a text with a count in it.
func N(count int, one, many string) string {
	if count == 1 && !Chinese() {
		return T(one, count)
	}
	return T(many, count)
}

// Join sets the parts that are not empty on one line.
func Join(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

// Clip makes untrusted text one plain line of at most limit characters, with nothing that is
// invisible or reorders its neighbours. It cuts out the middle, because the end of a host name or
// a path is what tells whose it is.
func Clip(text string, limit int) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, text)
	runes := []rune(strings.Join(strings.Fields(visible), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-(limit-1)/2:])
}
