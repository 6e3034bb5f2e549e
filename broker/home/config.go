package home

// Config is config.toml. The zero value is the default.
type Config struct {
	// Browser is the executable for managed profiles. Empty means the first one found.
	Browser string `toml:"browser" json:"browser"`
	// BrowserArgs are more flags for it.
	BrowserArgs []string `toml:"browser_args" json:"browser_args"`
	// Headless runs managed profiles without windows, as they also do where there is no display.
	Headless bool `toml:"headless" json:"headless"`
	// AdsPowerURL is the address of AdsPower's Local API. Empty means that AdsPower is not used.
	AdsPowerURL string `toml:"adspower_url" json:"adspower_url"`
	// NotesOff turns site notes off.
	NotesOff bool `toml:"notes_off" json:"notes_off"`
	// Language is "en" or "zh". Empty follows the system.
	Language string `toml:"language" json:"language"`
	// Theme is "light" or "dark". Empty follows the system.
	Theme string `toml:"theme" json:"theme"`
}
