// Package browsertest starts real Chromium for tests.
package browsertest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/direct"
)

// Patience is how long tests wait for anything. It is generous, for machines under load.
const Patience = 2 * time.Minute

// Driver names a way to reach the browser.
type Driver string

// The drivers.
const (
	Direct    Driver = "direct"
	Extension Driver = "extension"
	// None starts the browser and connects nothing.
	None Driver = "none"
)

// Options say how to start Chromium. The zero value is a headless one on the default driver.
type Options struct {
	// Driver defaults to TABWARDEN_TEST_DRIVER, and then to the extension.
	Driver Driver
	// Headed runs it with windows, on an Xvfb of its own.
	Headed bool
	// Display runs it with windows on an X server that is there already.
	Display string
	// Scale is the device scale factor. Zero means 1.
	Scale float64
	// Extensions are the folders of other extensions to load.
	Extensions []string
	// Args are more flags, and Env more variables.
	Args, Env []string
}

// Chromium is a running browser on a throwaway profile.
type Chromium struct {
	Browser browser.Browser
	// URL is its WebSocket debugging endpoint.
	URL string
	// Dir is a folder that Close removes. It holds DataDir, the profile, and Downloads.
	Dir, DataDir, Downloads string
	// Display is the X display of a headed browser, such as ":3".
	Display string

	connect  func(context.Context) (browser.Browser, error)
	cleanups []func()
}

// Launch starts Chromium and connects to it.
func Launch(opts Options) (*Chromium, error) {
	dir, err := os.MkdirTemp("", "chromium")
	if err != nil {
		return nil, err
	}
	c := &Chromium{Dir: dir, DataDir: filepath.Join(dir, "profile"), Downloads: filepath.Join(dir, "downloads")}
	c.onClose(func() { removeAll(dir) })
	if err := c.start(opts); err != nil {
		c.Close()
		return nil, fmt.Errorf("start Chromium: %w", err)
	}
	return c, nil
}

func (c *Chromium) start(opts Options) error {
	if err := c.writePreferences(); err != nil {
		return err
	}
	if err := c.chooseDriver(&opts); err != nil {
		return err
	}
	if err := c.run(opts); err != nil {
		return err
	}
	for _, folder := range opts.Extensions {
		if err := c.LoadExtension(folder); err != nil {
			return err
		}
	}
	if c.connect == nil {
		return nil
	}
	return c.Reconnect()
}

func (c *Chromium) chooseDriver(opts *Options) (err error) {
	switch driver := cmp.Or(opts.Driver, Driver(os.Getenv("TABWARDEN_TEST_DRIVER")), Extension); driver {
	case Direct:
		c.connect = func(ctx context.Context) (browser.Browser, error) { return direct.Dial(ctx, c.URL) }
	case Extension:
		c.connect, err = withExtension(c, opts)
	case None:
	default:
		err = fmt.Errorf("there is no driver %q", driver)
	}
	return err
}

func (c *Chromium) writePreferences() error {
	folder := filepath.Join(c.DataDir, "Default")
	preferences, _ := json.Marshal(map[string]any{"download": map[string]any{"default_directory": c.Downloads}})
	return errors.Join(os.MkdirAll(c.Downloads, 0o700), os.MkdirAll(folder, 0o700),
		os.WriteFile(filepath.Join(folder, "Preferences"), preferences, 0o600))
}

func (c *Chromium) run(opts Options) error {
	cmd := exec.Command(Executable(), append(Flags(), "--user-data-dir="+c.DataDir, "--remote-debugging-port=0")...)
	// Chromium keeps sockets, crash reports and caches in these, outside its profile.
	cmd.Env = append(os.Environ(), "TMPDIR="+c.Dir, "XDG_CONFIG_HOME="+c.Dir, "XDG_CACHE_HOME="+c.Dir)
	if c.Display = opts.Display; opts.Headed && c.Display == "" {
		display, stop, err := StartXvfb()
		if err != nil {
			return err
		}
		c.onClose(stop)
		c.Display = display
	}
	if c.Display != "" {
		cmd.Env = append(cmd.Env, "DISPLAY="+c.Display)
	} else {
		cmd.Args = append(cmd.Args, "--headless", "--screen-info={1920x1080}")
	}
	if opts.Scale != 0 {
		cmd.Args = append(cmd.Args, fmt.Sprintf("--force-device-scale-factor=%g", opts.Scale))
	}
	cmd.Args = append(append(cmd.Args, opts.Args...), "about:blank")
	cmd.Env = append(cmd.Env, opts.Env...)

	stop, exited, err := startGroup(cmd)
	if err != nil {
		return err
	}
	c.onClose(stop)
	for deadline := time.After(Patience); ; {
		var listening bool
		if c.URL, listening = direct.Endpoint(c.DataDir); listening {
			return nil
		}
		select {
		case <-exited:
			return fmt.Errorf("it ended with %s", cmd.ProcessState)
		case <-deadline:
			return errors.New("it opened no debugging port")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Command sends one CDP command to the browser itself, beside the driver's connection.
func (c *Chromium) Command(method string, params any) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	b, err := direct.Dial(ctx, c.URL)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	return b.(*direct.Browser).Start(method, params).Wait(ctx)
}

// LoadExtension loads an unpacked extension.
func (c *Chromium) LoadExtension(folder string) error {
	path, err := filepath.Abs(folder)
	if err == nil {
		_, err = c.Command("Extensions.loadUnpacked", map[string]any{"path": path})
	}
	return err
}

// Reconnect ends the connection and puts a new one to the same browser in c.Browser.
func (c *Chromium) Reconnect() (err error) {
	c.disconnect()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	c.Browser, err = c.connect(ctx)
	return err
}

func (c *Chromium) disconnect() {
	if c.Browser != nil {
		_ = c.Browser.Close()
		<-c.Browser.Done()
	}
}

func (c *Chromium) onClose(cleanup func()) { c.cleanups = append(c.cleanups, cleanup) }

// Close ends the browser and removes its files.
func (c *Chromium) Close() {
	c.disconnect()
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	c.cleanups = nil
}

// removeAll tries again, because a process that was just killed can still finish a write.
func removeAll(dir string) {
	for attempt := 0; attempt < 50 && os.RemoveAll(dir) != nil; attempt++ {
		time.Sleep(20 * time.Millisecond)
	}
}
