// Package demo plays an agent, over real MCP, on a built-in page in a throwaway home and profile.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/app/daemon"
	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
	"tabwarden/broker/profiles"
	"tabwarden/native"
)

const (
	closeTimeout = time.Minute
	// pause is how long a watching person is given to see each state of the page.
	pause = 1500 * time.Millisecond
)

// Options set up a demo.
type Options struct {
	// Home lends its choice of browser. Nothing in it changes.
	Home home.Home
	// Program is the tabwarden executable.
	Program string
	// Paced shows the tab and leaves time to watch it, where there is a display.
	Paced bool
	// GIF, if set, is the file to record to.
	GIF    string
	OnCall func(Call)
}

// Call is one of the agent's calls.
type Call struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Reply     string          `json:"reply"`
	Took      time.Duration   `json:"took_ns"`
}

// Run plays the demo, and returns what the page's server received.
func Run(ctx context.Context, options Options) (received string, err error) {
	config, err := options.Home.LoadConfig()
	if err != nil {
		return "", err
	}
	config = home.Config{Browser: config.Browser, BrowserArgs: config.BrowserArgs, Headless: config.Headless}
	dir, err := os.MkdirTemp("", "tabwarden-demo-")
	if err != nil {
		return "", err
	}
	throwaway := home.Home(dir)
	defer func() { err = errors.Join(err, discard(throwaway)) }()
	if err := throwaway.SaveConfig(config); err != nil {
		return "", err
	}
	broker, err := daemon.Start(daemon.Options{Home: throwaway})
	if err != nil {
		return "", err
	}
	defer broker.Close()
	site, err := startSite()
	if err != nil {
		return "", err
	}
	defer site.Close()
	agent, err := mcpclient.NewStdioMCPClient(options.Program, []string{home.EnvHome + "=" + dir}, "mcp", "--tools", client.AllTools)
	if err != nil {
		return "", err
	}
	defer agent.Close()
	hello := mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "demo", Version: model.Version}}}
	if _, err := agent.Initialize(ctx, hello); err != nil {
		return "", err
	}
	options.Paced = options.Paced && process.HasDisplay()
	p := player{Options: options, session: &client.Session{Transport: agent.CallTool}, exchange: throwaway.Exchange()}
	if err := p.play(ctx, site.url); err != nil {
		return "", err
	}
	return site.booking()
}

// discard also runs after Ctrl+C, so it has a context of its own.
func discard(h home.Home) error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	err := profiles.NewManaged(h, func() home.Config { return home.Config{} }).StopAll(ctx)
	return errors.Join(err, native.Unregister(h), os.RemoveAll(string(h)))
}
