package home

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
)

// Config is config.toml. The zero value is the default.
type Config struct {
	// Browser is the executable for managed profiles. Empty means the first one found.
	Browser string `toml:"browser" json:"browser"`
	// BrowserArgs are more flags for it.
	BrowserArgs []string `toml:"browser_args" json:"browser_args"`
	// Headless runs managed profiles without windows, as they also do where there is no display.
	Headless bool `toml:"headless" json:"headless"`
	// AdsPowerURL is the address of AdsPower's Local API, or "auto" to follow the port that AdsPower
	// has chosen. Empty means that AdsPower is not used.
	AdsPowerURL string `toml:"adspower_url" json:"adspower_url"`
	// NotesOff turns site notes off.
	NotesOff bool `toml:"notes_off" json:"notes_off"`
	// Language is "en" or "zh". Empty follows the system.
	Language string `toml:"language" json:"language"`
	// Theme is "light" or "dark". Empty follows the system.
	Theme string `toml:"theme" json:"theme"`
}

// WithChanges returns c with those settings of after that differ from before.
func (c Config) WithChanges(before, after Config) Config {
	old, wanted := reflect.ValueOf(before.normalized()), reflect.ValueOf(after.normalized())
	for i := range wanted.NumField() {
		if !reflect.DeepEqual(old.Field(i).Interface(), wanted.Field(i).Interface()) {
			reflect.ValueOf(&c).Elem().Field(i).Set(wanted.Field(i))
		}
	}
	return c
}

// settings returns the values by their keys in config.toml.
func (c Config) settings() map[string]any {
	settings := map[string]any{}
	for field, value := range reflect.ValueOf(c).Fields() {
		settings[field.Tag.Get("toml")] = value.Interface()
	}
	return settings
}

// normalized gives each setting one form for one meaning.
func (c Config) normalized() Config {
	c.Browser = strings.TrimSpace(c.Browser)
	c.AdsPowerURL = strings.TrimSpace(c.AdsPowerURL)
	if strings.EqualFold(c.AdsPowerURL, "auto") {
		c.AdsPowerURL = "auto"
	}
	c.Language = strings.ToLower(strings.TrimSpace(c.Language))
	c.Theme = strings.ToLower(strings.TrimSpace(c.Theme))
	if len(c.BrowserArgs) == 0 {
		c.BrowserArgs = nil
	}
	return c
}

// check says what is wrong with the value of one setting.
func (c Config) check(key string) error {
	switch key {
	case "language":
		return oneOf(key, c.Language, "en", "zh")
	case "theme":
		return oneOf(key, c.Theme, "light", "dark")
	case "browser":
		// In double quotes, TOML reads the \t and \b of C:\tools\brave.exe as control characters.
		if strings.ContainsFunc(c.Browser, func(r rune) bool { return r < ' ' }) {
			return fmt.Errorf("browser is %q, which is no path (a Windows path goes in 'single quotes')", c.Browser)
		}
	case "adspower_url":
		address, err := url.Parse(c.AdsPowerURL)
		isAddress := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
		if !isAddress && c.AdsPowerURL != "" && c.AdsPowerURL != "auto" {
			return fmt.Errorf("adspower_url is %q, but must be auto or an address such as http://127.0.0.1:50325", c.AdsPowerURL)
		}
	}
	return nil
}

func oneOf(key, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be %s, or empty to follow the system", key, value, strings.Join(choices, " or "))
}
