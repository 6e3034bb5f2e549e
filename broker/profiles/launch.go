package profiles

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
)

// The variables that override config.toml.
const (
	EnvBrowser     = "TABWARDEN_BROWSER"
	EnvBrowserArgs = "TABWARDEN_BROWSER_ARGS"
	EnvHeadless    = "TABWARDEN_HEADLESS"
)

// standardFlags go to every managed browser.
var standardFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--hide-crash-restore-bubble",
	// Keeps session cookies, which many logins are, from one run to the next. See forgetOpenTabs.
	"--restore-last-session",
	// Older versions load an extension over the pipe only with this.
	"--enable-unsafe-extension-debugging",
	// The pipe would set navigator.webdriver, and sites would turn away the person who signs in.
	"--disable-blink-features=AutomationControlled",
	// No bar about unsupported flags, and none about debugging: the page shows a Stop button of ours.
	"--test-type",
	"--silent-debugger-extension-api",
	// After a click or a key Chrome would hold back the page's tasks until the next frame.
	"--disable-features=DeferRendererTasksAfterInput",
	// Agents work in tabs that nobody looks at.
	"--allow-pre-commit-input",
	"--disable-renderer-backgrounding",
	"--disable-backgrounding-occluded-windows",
}

// headlessFlags also leave out what only serves a person, and slows every navigation.
var headlessFlags = []string{
	"--headless",
	"--window-size=1280,860",
	"--disable-background-timer-throttling",
	"--disable-back-forward-cache",
	"--disable-features=RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,OptimizationHints,Translate,MediaRouter," +
		"AutofillServerCommunication,LensOverlay,PageContentAnnotations,InitialWebUI,WebUIReloadButton",
	"about:blank",
}

// FindBrowser returns the executable for managed profiles: the one chosen, or else the first installed.
func FindBrowser(config home.Config) (string, error) {
	if chosen := cmp.Or(os.Getenv(EnvBrowser), config.Browser); chosen != "" {
		// Explorer's "Copy as path" puts quotes around a path.
		path, err := exec.LookPath(strings.Trim(chosen, `" `))
		if err != nil {
			return "", model.Fail(model.ProfileRuntimeInvalid, "The chosen browser cannot be run (%v). Correct it in Settings, in config.toml or in %s.", err, EnvBrowser)
		}
		return filepath.Abs(path)
	}
	for _, candidate := range usualBrowsers() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", model.Fail(model.ProfileRuntimeMissing, "No Chrome, Chromium, Edge or Brave was found. Install one, or name its executable in Settings or in %s.", EnvBrowser)
}

// launch is how a browser is to be started, apart from its pipe.
type launch struct {
	command  []string
	headless bool
}

func planLaunch(config home.Config, dataDir string) (launch, error) {
	executable, err := FindBrowser(config)
	if err != nil {
		return launch{}, err
	}
	chosen, err := chosenFlags(config)
	if err != nil {
		return launch{}, err
	}
	flags := slices.Concat([]string{"--user-data-dir=" + dataDir}, standardFlags, platformFlags())
	headless := wantsHeadless(config) || hasFlag(chosen, "--headless")
	if headless {
		flags = mergeFlags(flags, headlessFlags)
	}
	return launch{command: append([]string{executable}, mergeFlags(flags, chosen)...), headless: headless}, nil
}

func chosenFlags(config home.Config) ([]string, error) {
	text := os.Getenv(EnvBrowserArgs)
	if filepath.Separator == '\\' {
		text = strings.ReplaceAll(text, `\`, `\\`) // There it is part of a path, and no escape.
	}
	fromEnv, err := shlex.Split(text)
	if err != nil {
		return nil, model.Fail(model.ProfileRuntimeInvalid, "%s cannot be split into flags: %v. Check its quotes.", EnvBrowserArgs, err)
	}
	flags := slices.Concat(config.BrowserArgs, fromEnv)
	if hasFlag(flags, "--user-data-dir") {
		return nil, model.Fail(model.ProfileRuntimeInvalid, "--user-data-dir would make all managed profiles one. Take it out of browser_args and %s.", EnvBrowserArgs)
	}
	return flags, nil
}

func wantsHeadless(config home.Config) bool {
	switch strings.ToLower(strings.TrimSpace(os.Getenv(EnvHeadless))) {
	case "":
		return config.Headless || !process.HasDisplay()
	case "0", "false", "no", "off":
		return !process.HasDisplay()
	}
	return true
}

// mergeFlags lets a later flag replace an earlier one of the same name, but adds up lists of features,
// of which the browser would take only the last.
func mergeFlags(flags, later []string) []string {
	for _, flag := range later {
		name, value, _ := strings.Cut(flag, "=")
		switch i := flagIndex(flags, name); {
		case i < 0 || !strings.HasPrefix(name, "--"):
			flags = append(flags, flag)
		case strings.HasSuffix(name, "-features"):
			flags[i] += "," + value
		default:
			flags[i] = flag
		}
	}
	return flags
}

func flagIndex(flags []string, name string) int {
	return slices.IndexFunc(flags, func(flag string) bool { return flag == name || strings.HasPrefix(flag, name+"=") })
}

func hasFlag(flags []string, name string) bool { return flagIndex(flags, name) >= 0 }
