package adapter_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

const (
	initialize = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`
	listTools  = `{"jsonrpc":"2.0","id":"list","method":"tools/list"}`
	ping       = `{"jsonrpc":"2.0","id":"ping","method":"ping"}`
)

func toolCall(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, args)
}

var listProfiles = toolCall(1, "browser_profiles", `{"action":"list"}`)

// pipes are an adapter's standard input and output, as its client holds them.
type pipes struct {
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Reader
}

func launch(t *testing.T, app *apptest.App) pipes {
	return attach(t, app.Command(browsertest.Context(t), "mcp"))
}

func attach(t *testing.T, cmd *exec.Cmd) pipes {
	theirIn, in, _ := os.Pipe()
	out, theirOut, _ := os.Pipe()
	cmd.Stdin, cmd.Stdout = theirIn, theirOut
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	theirIn.Close()
	theirOut.Close()
	t.Cleanup(func() {
		in.Close()
		out.Close()
		_ = cmd.Wait()
	})
	_ = out.SetReadDeadline(time.Now().Add(browsertest.Patience))
	return pipes{t, in, bufio.NewReader(out)}
}

func (p pipes) send(lines ...string) {
	p.t.Helper()
	if _, err := io.WriteString(p.in, strings.Join(lines, "\n")+"\n"); err != nil {
		p.t.Fatal(err)
	}
}

func (p pipes) next() gjson.Result {
	p.t.Helper()
	line, err := p.out.ReadString('\n')
	if err != nil || !gjson.Valid(line) {
		p.t.Fatalf("read %q: %v", line, err)
	}
	return gjson.Parse(line)
}

// expect sends a line and checks that one part of the answer has that text.
func (p pipes) expect(line, path, want string) gjson.Result {
	p.t.Helper()
	p.send(line)
	answer := p.next()
	if part := answer.Get(path); !part.Exists() || !strings.Contains(part.String(), want) {
		p.t.Fatalf("%.100s was answered with %.600s, want %q at %s", line, answer.Raw, want, path)
	}
	return answer
}

func (p pipes) works() {
	p.t.Helper()
	if answer := p.expect(listProfiles, "result.content.0.text", ""); answer.Get("result.isError").Bool() {
		p.t.Fatalf("a call failed: %s", answer.Raw)
	}
}

func (p pipes) expectExit() {
	p.t.Helper()
	if rest, err := io.ReadAll(p.out); err != nil || len(rest) > 0 {
		p.t.Fatalf("the adapter did not just exit: %q, %v", rest, err)
	}
}

// leaveOpen leaves the call 9 waiting in the broker for the person's answer.
func (p pipes) leaveOpen() {
	p.t.Helper()
	pending := p.expect(toolCall(8, "browser_user", `{"action":"ask","text":"Which?"}`), "result.content.0.text", "pending r")
	request := strings.TrimSuffix(strings.Fields(pending.Get("result.content.0.text").Str)[1], ":")
	p.send(toolCall(9, "browser_wait", fmt.Sprintf(`{"request":%q}`, request)))
	p.expect(ping, "id", "ping")
}

func newApp(t *testing.T, env ...string) *apptest.App {
	t.Parallel()
	return apptest.New(t, apptest.Options{Env: env})
}

func TestRacingAdaptersStartOneBroker(t *testing.T) {
	app := newApp(t)
	var adapters []pipes
	for range 8 {
		adapters = append(adapters, launch(t, app))
	}
	for _, adapter := range adapters {
		adapter.send(initialize)
	}
	for _, adapter := range adapters {
		adapter.next()
		adapter.works()
	}
	if brokers := app.Processes(" serve"); len(brokers) != 1 {
		t.Errorf("brokers: %v", brokers)
	}
	if clients := app.State(t).Clients; len(clients) != 1 || clients[0].Name != "raw" || !clients[0].Connected {
		t.Errorf("clients: %+v", clients)
	}
}

func TestARealClientIsKnownByItsName(t *testing.T) {
	app := newApp(t)
	app.Agent(t, "Ünïcode agent").Call("browser_profiles", model.ProfilesArgs{Action: "list"})
	app.HTTPAgent(t, "web").Call("browser_profiles", model.ProfilesArgs{Action: "list"})
	if clients := app.Run(t, "clients"); !strings.Contains(clients, "Ünïcode agent") || !strings.Contains(clients, "web") {
		t.Errorf("clients:\n%s", clients)
	}
}

func TestACallCutOffIsUnknownAndTheNextOneWorks(t *testing.T) {
	app := newApp(t)
	adapter := launch(t, app)
	adapter.leaveOpen()
	app.KillBroker(t)
	if cut := adapter.next(); cut.Get("id").Int() != 9 || !cut.Get("result.isError").Bool() || !strings.HasPrefix(cut.Get("result.content.0.text").Str, "OUTCOME_UNKNOWN: ") {
		t.Fatalf("the open call ended with %s", cut.Raw)
	}
	adapter.works()
	adapter.in.Close()
	adapter.expectExit() // A call that was sent again would be answered here.
}

func TestPingsDoNotUndoQuit(t *testing.T) {
	app := newApp(t)
	adapter := launch(t, app)
	adapter.works()
	app.Run(t, "quit")
	adapter.expect(ping, "result", "{")
	adapter.expect(listTools, "result.tools.#.name", "browser_open")
	if client.Locked(app.Home) {
		t.Fatal("the broker runs again")
	}
	adapter.works()
}

func TestAHeldStartStillListsToolsAndSaysWhy(t *testing.T) {
	app := newApp(t)
	if err := errors.Join(app.Home.Create(), app.Home.HoldStart(home.HoldQuit)); err != nil {
		t.Fatal(err)
	}
	adapter := launch(t, app)
	adapter.expect(initialize, "result.serverInfo.name", "tabwarden")
	offline := adapter.expect(listTools, "result.tools.#.name", "browser_open")
	adapter.expect(listProfiles, "result.content.0.text", "BROKER_NOT_RUNNING: Tabwarden was closed with Quit")
	if client.Locked(app.Home) {
		t.Fatal("the broker was started")
	}
	_ = app.Home.ReleaseStart()
	adapter.works()
	if online := adapter.expect(listTools, "result", ""); online.Raw != offline.Raw {
		t.Errorf("the broker lists other tools:\n%s\n%s", online.Raw, offline.Raw)
	}
}

func TestAFailedStartShowsItsReason(t *testing.T) {
	app := newApp(t)
	config := app.Home.Path("config.toml")
	if err := errors.Join(app.Home.Create(), os.WriteFile(config, []byte("headless = maybe\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	adapter := launch(t, app)
	adapter.expect(initialize, "result.serverInfo.name", "tabwarden")
	adapter.expect(listProfiles, "result.content.0.text", "config.toml, line 1")
	_ = os.Remove(config)
	adapter.works()
}

func TestTheTrayIsTriedFirstWhereThereIsADisplay(t *testing.T) {
	folder := t.TempDir()
	brokenTray := "#!/bin/sh\necho \"$@\" > \"$HOME/tray-arguments\"\nexit 1\n"
	if err := os.WriteFile(filepath.Join(folder, "tabwarden-tray"), []byte(brokenTray), 0o700); err != nil {
		t.Fatal(err)
	}
	app := newApp(t, "PATH="+folder, "WAYLAND_DISPLAY=none")
	launch(t, app).works()
	if arguments, _ := os.ReadFile(filepath.Join(app.Dir, "tray-arguments")); string(arguments) != "--background\n" {
		t.Errorf("the tray was started with %q", arguments)
	}
}

func TestEOFWaitsForOpenCalls(t *testing.T) {
	app := newApp(t)
	adapter := launch(t, app)
	adapter.leaveOpen()
	adapter.in.Close()
	app.Run(t, "confirm", "allow", app.Confirmation(t).Ref, "the blue one")
	if answer := adapter.next(); !strings.Contains(answer.Raw, "the blue one") {
		t.Errorf("the open call ended with %s", answer.Raw)
	}
	adapter.expectExit()
}

func TestItExitsWithItsParentThoughThePipeStaysOpen(t *testing.T) {
	app := newApp(t)
	parent := exec.Command("sh", "-c", "tabwarden mcp; true")
	parent.Env = app.Env
	adapter := attach(t, parent)
	adapter.works()
	_ = parent.Process.Kill()
	adapter.expectExit()
	if !client.Locked(app.Home) {
		t.Error("the broker went with the adapter that started it")
	}
}

func TestBadLinesGetErrorsAndHarmNothing(t *testing.T) {
	adapter := launch(t, newApp(t))
	adapter.expect("\uFEFF"+initialize+"\r\n\r", "result.serverInfo.name", "tabwarden")
	for line, code := range map[string]string{
		`{"jsonrpc":"2.0","id":1,`: "-32700", "hello": "-32700", "[" + ping + "]": "-32600", `7`: "-32600",
		`{"jsonrpc":"2.0","id":1}`: "-32600", `{"jsonrpc":"2.0","id":{},"method":"ping"}`: "-32600", `{"id":1,"method":"ping"}`: "-32600",
		`{"jsonrpc":"2.0","id":1,"method":"no/such"}`: "-32601",
	} {
		adapter.expect(line, "error.code", code)
	}
	huge := toolCall(5, "browser_evaluate", `{"script":"`+strings.Repeat("x", model.MaxMessageBytes)+`"}`)
	if refusal := adapter.expect(huge, "error.message", "PAYLOAD_TOO_LARGE"); refusal.Get("id").Int() != 5 {
		t.Errorf("the refusal is %s", refusal.Raw)
	}
	adapter.works()
	adapter.in.Close()
	adapter.expectExit()
}
