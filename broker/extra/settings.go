package extra

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

type viewport struct {
	width, height int
	scale         float64
	mobile        bool
}

var devices = map[string]struct {
	viewport
	userAgent string
}{
	"iphone": {viewport{393, 852, 3, true},
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"},
	"android": {viewport{412, 915, 2.625, true},
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"},
	"ipad": {viewport{820, 1180, 2, true},
		"Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"},
	"laptop":  {viewport{1366, 768, 1, false}, ""},
	"desktop": {viewport{1920, 1080, 1, false}, ""},
}

// networks are DevTools' presets, in milliseconds and bytes a second. -1 is no limit.
var networks = map[string]object{
	"online":  network(false, 0, -1, -1),
	"offline": network(true, 0, -1, -1),
	"3g":      network(false, 2000, 50_000, 50_000),
	"slow-4g": network(false, 562.5, 180_000, 84_375),
	"4g":      network(false, 165, 1_012_500, 168_750),
}

func network(offline bool, latency, down, up float64) object {
	return object{"offline": offline, "latency": latency, "downloadThroughput": down, "uploadThroughput": up}
}

type command struct {
	method string
	params object
}

var clearSettings = []command{
	{"Emulation.clearDeviceMetricsOverride", object{}},
	{"Emulation.setTouchEmulationEnabled", object{"enabled": false}},
	{"Emulation.setUserAgentOverride", object{"userAgent": ""}},
	{"Emulation.setLocaleOverride", object{}},
	{"Emulation.setTimezoneOverride", object{"timezoneId": ""}},
	{"Emulation.setEmulatedMedia", object{}},
	{"Emulation.setCPUThrottlingRate", object{"rate": 1}},
	{"Network.emulateNetworkConditions", networks["online"]},
	{"Network.setExtraHTTPHeaders", object{"headers": object{}}},
}

func (t *Tab) sendAll(ctx context.Context, commands []command) error {
	for _, c := range commands {
		if err := t.send(ctx, c.method, c.params, nil); err != nil {
			return err
		}
	}
	return nil
}

// setting is one change that the set action makes.
type setting struct {
	name, description string
	commands          []command
	// remember, if set, keeps what later changes build on.
	remember func(*emulation)
}

// applySettings replies with all that is then in force, after a failure too.
func applySettings(c *call, args emulateArgs) (string, error) {
	tab := c.tab()
	settings, err := settingsIn(args, tab.emulated())
	if err != nil {
		return "", err
	}
	if len(settings) == 0 && args.Latitude == nil {
		return "", invalid("set was given nothing to set. Give a device, locale, location or the like.")
	}
	for _, s := range settings {
		if err := tab.sendAll(c, s.commands); err != nil {
			return tab.emulated().String(), err
		}
		tab.note(s)
	}
	if args.Latitude != nil {
		err = c.setLocation(*args.Latitude, *args.Longitude)
	}
	return tab.emulated().String(), err
}

func (t *Tab) note(s setting) {
	t.emulate(func(e *emulation) {
		settings := map[string]string{}
		maps.Copy(settings, e.settings)
		if settings[s.name] = s.description; s.description == "" {
			delete(settings, s.name)
		}
		if e.settings = settings; s.remember != nil {
			s.remember(e)
		}
	})
}

func settingsIn(args emulateArgs, was emulation) (settings []setting, err error) {
	add := func(name, description string, remember func(*emulation), commands ...command) {
		settings = append(settings, setting{name, description, commands, remember})
	}
	view, userAgent := was.viewport, was.userAgent
	if device, named := devices[args.Device]; named {
		view, userAgent = device.viewport, device.userAgent
	}
	view = viewport{cmp.Or(args.Width, view.width), cmp.Or(args.Height, view.height), cmp.Or(args.Scale, view.scale), view.mobile}
	if args.Device != "" || args.Width != 0 || args.Height != 0 || args.Scale != 0 {
		if view.width == 0 || view.height == 0 {
			return nil, invalid("A viewport needs its size. Give a device, or both width and height.")
		}
		view.scale = cmp.Or(view.scale, 1)
		add("viewport", fmt.Sprintf("%dx%d at scale %g", view.width, view.height, view.scale), func(e *emulation) { e.viewport = view },
			command{"Emulation.setDeviceMetricsOverride", object{"width": view.width, "height": view.height, "deviceScaleFactor": view.scale, "mobile": view.mobile}},
			command{"Emulation.setTouchEmulationEnabled", object{"enabled": view.mobile}})
	}
	// One command sets both the user agent and the languages that the browser asks for.
	userAgent = cmp.Or(args.UserAgent, userAgent)
	identify := func(locale string) command {
		return command{"Emulation.setUserAgentOverride", object{"userAgent": userAgent, "acceptLanguage": locale}}
	}
	if args.Device != "" || args.UserAgent != "" {
		add("user agent", userAgent, func(e *emulation) { e.userAgent = userAgent }, identify(was.locale))
	}
	if args.Locale != "" {
		add("locale", args.Locale, func(e *emulation) { e.locale = args.Locale },
			command{"Emulation.setLocaleOverride", object{"locale": args.Locale}}, identify(args.Locale))
	}
	if args.Timezone != "" {
		add("timezone", args.Timezone, nil, command{"Emulation.setTimezoneOverride", object{"timezoneId": args.Timezone}})
	}
	if args.ColorScheme != "" {
		add("color scheme", args.ColorScheme, nil,
			command{"Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": args.ColorScheme}}}})
	}
	if args.Network != "" {
		add("network", args.Network, nil, command{"Network.emulateNetworkConditions", networks[args.Network]})
	}
	if args.CPUSlowdown != 0 {
		add("cpu", fmt.Sprintf("%g times slower", args.CPUSlowdown), nil, command{"Emulation.setCPUThrottlingRate", object{"rate": args.CPUSlowdown}})
	}
	if headers, _ := parseHeaders(args.Headers); len(headers) > 0 {
		add("headers", strings.Join(slices.Sorted(maps.Keys(headers)), ", "), nil, command{"Network.setExtraHTTPHeaders", object{"headers": headers}})
	}
	return settings, nil
}

// setLocation answers for the page's geolocation API. Chrome's own override would need the site to
// be granted the real location in the person's profile.
func (c *call) setLocation(latitude, longitude float64) error {
	if err := c.clearLocation(); err != nil {
		return err
	}
	id, err := c.install("", invoke("location", object{"latitude": latitude, "longitude": longitude}))
	if err == nil {
		c.tab().note(setting{name: "location", description: fmt.Sprintf("%g, %g", latitude, longitude), remember: func(e *emulation) { e.locationScript = id }})
	}
	return err
}

func (c *call) clearLocation() error {
	id := c.tab().emulated().locationScript
	if id == "" {
		return nil
	}
	if err := c.tab().send(c, "Page.removeScriptToEvaluateOnNewDocument", object{"identifier": id}, nil); err != nil {
		return err
	}
	c.tab().note(setting{name: "location", remember: func(e *emulation) { e.locationScript = "" }})
	return c.evaluate(c.tab(), evaluation{expression: invoke("location", nil)}, nil)
}
