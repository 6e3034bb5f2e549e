package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/app/apptest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/screen"
)

// The lines of the menu while nothing runs, and with one running profile.
var (
	copyConfig   = line{4, 7}
	quit         = line{7, 7}
	firstProfile = line{2, 8}
	pauseOrLift  = line{1, 4}
	kill         = line{2, 4}
)

// noOpenGL leaves Mesa without a driver.
var noOpenGL = []string{"__GLX_VENDOR_LIBRARY_NAME=none", "LIBGL_DRIVERS_PATH=/nonexistent"}

func TestThePersonAllowsAndStopsAnAgentInTheirOwnBrowser(t *testing.T) {
	d := newDesk(t)
	d.startTray()
	profile := d.startOwnBrowser()
	var clicks atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			clicks.Add(1)
		}
		fmt.Fprint(w, `<!doctype html><button onclick="fetch('/', {method: 'POST'})">Count</button>`)
	}))
	defer site.Close()
	agent, open := d.Agent(t, "codex"), model.OpenArgs{URL: site.URL, Profile: profile}

	window := d.window(mainTitle)
	d.output("xdotool", "windowactivate", "--sync", window.id)
	waiting := agent.Pending("browser_open", open)
	d.window(popupTitle)
	if focused := d.output("xdotool", "getwindowfocus"); focused != window.id {
		t.Errorf("the pop-up moved the keyboard's focus from window %s to %s", window.id, focused)
	}
	d.answer(1, 3)
	agent.Fails(model.Denied, "browser_wait", waiting)

	waiting = agent.Pending("browser_open", open)
	d.answer(3, 3)
	tab := agent.Call("browser_wait", waiting).Tab.Ref

	for _, hold := range []struct {
		line line
		code model.Code
		held func(control.Profile) bool
	}{
		{pauseOrLift, model.Paused, func(p control.Profile) bool { return p.Paused }},
		{kill, model.EndpointKilled, func(p control.Profile) bool { return p.Killed }},
	} {
		held := func() bool { return hold.held(d.State(t).Profiles[0]) }
		before, stopped := clicks.Load(), keepClicking(agent, tab)
		d.until("the agent is at work", func() bool { return clicks.Load() > before })
		d.choose(string(hold.code), held, firstProfile, hold.line)
		if err := <-stopped; !model.HasCode(err, hold.code) {
			t.Fatalf("the agent's work ended with %v, want %s", err, hold.code)
		}
		agent.Fails(hold.code, "browser_read", model.ReadArgs{Tab: tab})
		agent.Fails(hold.code, "browser_open", open)
		d.choose("the hold is lifted", func() bool { return !held() }, firstProfile, pauseOrLift)
		agent.Call("browser_read", model.ReadArgs{Tab: tab})
	}
}

// keepClicking has an agent run long acts until one fails.
func keepClicking(agent *apptest.Agent, tab string) <-chan error {
	steps := make([]model.Step, 50)
	for i := range steps {
		steps[i] = model.Step{Do: "click", Name: "Count"}
	}
	stopped := make(chan error, 1)
	go func() {
		var err error
		for err == nil {
			_, err = agent.Try("browser_act", model.ActArgs{Tab: tab, Steps: steps})
		}
		stopped <- err
	}()
	return stopped
}

func question(text string) model.UserArgs { return model.UserArgs{Action: "ask", Text: text} }

func TestTheWindowComesAndGoesWithoutTouchingTheBroker(t *testing.T) {
	d := newDesk(t)
	served := d.launch(d.Program, "serve")
	d.until("serve runs", func() bool { return client.Locked(d.Home) })
	ended := d.startTray("--background")
	must(t, <-served)
	instance := d.Client(t).Runtime().InstanceRef
	if len(d.Processes(screen.Flag)) > 0 {
		t.Error("a start in the background opened a window")
	}

	must(t, <-d.launchTray())
	d.window(mainTitle)
	agent := d.Agent(t, "codex")
	waiting := agent.Pending("browser_user", question("Go on?"))
	d.window(popupTitle)
	d.Processes(screen.Flag)[0].Kill()
	d.until("the window is gone", func() bool { return !d.shows(mainTitle) })
	d.answer(1, 2)
	agent.Fails(model.Denied, "browser_wait", waiting)
	d.until("the process that has nothing to show ends", func() bool { return len(d.Processes(screen.Flag)) == 0 })

	must(t, <-d.launchTray())
	d.output("xdotool", "windowactivate", "--sync", d.window(mainTitle).id)
	d.repeat("closing the window ends its process", func() { d.output("xdotool", "key", "ctrl+w") }, func() bool { return len(d.Processes(screen.Flag)) == 0 })
	if now := d.Client(t).Runtime().InstanceRef; now != instance {
		t.Error("the broker was restarted")
	}

	d.choose("the tray quits", func() bool { return !client.Locked(d.Home) }, quit)
	must(t, <-ended)
	if result := d.Try(t, "tabs"); result.Code == 0 || client.Locked(d.Home) {
		t.Errorf("after Quit, a command started the app again: %+v", result)
	}
	d.startTray("--background")
	d.until("the hold is released", func() bool { return d.Home.StartHeld() == nil })
}

func TestWithoutOpenGLMessageBoxesAskAndTheMenuCopiesAWorkingConfig(t *testing.T) {
	d := newDesk(t, noOpenGL...)
	d.startTray()
	notice := d.window(mainTitle)
	d.repeat("the notice is closed", func() { d.click(notice.x+notice.width-40, notice.y+notice.height-22) }, func() bool { return !d.shows(mainTitle) })

	var config struct {
		Servers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		} `json:"mcpServers"`
	}
	d.choose("the config is on the clipboard", func() bool {
		return json.Unmarshal([]byte(d.output("xclip", "-out", "-selection", "clipboard")), &config) == nil
	}, copyConfig)
	server := config.Servers["tabwarden"]
	connection, err := mcpclient.NewStdioMCPClientWithOptions(server.Command, nil, nil, transport.WithCommandFunc(
		func(context.Context, string, []string, []string) (*exec.Cmd, error) {
			cmd := d.command(server.Command, server.Args...)
			cmd.Env = []string{"PATH=/usr/bin", "HOME=" + d.Dir} // all else must come from the config
			for name, value := range server.Env {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
			return cmd, nil
		}))
	must(t, err)
	defer connection.Close()
	_, err = connection.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "pasted", Version: "1"}}})
	must(t, err)
	pasted := &client.Session{Transport: connection.CallTool}

	apptest.Do(t, d.App, control.CreateProfile, control.NewProfile{Name: "shop"})
	denied := make(chan error, 1)
	ask := func() {
		go func() {
			_, err := pasted.Call(t.Context(), "browser_open", model.OpenArgs{URL: "about:blank", Profile: "shop"})
			denied <- err
		}()
		d.window(popupTitle)
	}
	ask()
	d.answer(2, 3)
	if err := <-denied; !model.HasCode(err, model.Denied) {
		t.Errorf("after Deny in the message box, the call ended with %v", err)
	}

	ask()
	d.choose("the menu denies it", func() bool { return len(d.State(t).Confirmations) == 0 }, line{2, 8}, line{5, 5})
	if err := <-denied; !model.HasCode(err, model.Denied) {
		t.Errorf("after Deny in the menu, the call ended with %v", err)
	}
	d.until("the message box closes by itself", func() bool { return !d.shows(popupTitle) })
}

func TestAFailedStartIsShownInAMessageBox(t *testing.T) {
	d := newDesk(t)
	must(t, os.WriteFile(d.Home.Path("config.toml"), []byte("theme = ["), 0o600))
	ended := d.launchTray()
	box := d.window(mainTitle)
	d.repeat("the box is closed", func() { d.click(box.x+box.width-40, box.y+box.height-22) }, func() bool { return len(ended) > 0 })
	if <-ended == nil {
		t.Error("the failed start exited with 0")
	}
}

func TestWithoutADisplayTheBrokerRunsAlone(t *testing.T) {
	must(t, install())
	d := &desk{apptest.New(t, apptest.Options{}), t}
	ended := d.launchTray()
	d.until("the broker runs", func() bool { _, err := d.Home.ReadRuntime(); return err == nil })
	if d.State(t).Tray {
		t.Error("the broker counts on pop-ups that nobody can see")
	}
	d.Run(t, "quit")
	must(t, <-ended)
}
