package bench

import (
	"bufio"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"tabwarden/app/apptest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

// documentation is Debian's python3-doc: a real site, to which nothing here was tuned.
const documentation = "/usr/share/doc/python3/html"

var must = relaytest.Must

// caller makes one tool call through one interface, and returns the reply's text.
type caller func(tool string, args any) string

func through(b *testing.B, session *client.Session) caller {
	return func(tool string, args any) string {
		reply, err := session.Call(b.Context(), tool, args)
		must(b, err)
		return reply.Text
	}
}

func throughCLI(b *testing.B, app *apptest.App) caller {
	return func(tool string, args any) string {
		encoded, err := json.Marshal(args)
		must(b, err)
		return app.Run(b, "call", tool, string(encoded))
	}
}

// throughRelay pairs the app with a relay on loopback, with TLS.
func throughRelay(b *testing.B, app *apptest.App, certificate relaytest.Certificate) caller {
	const adminToken = "an-admin-token-for-benchmarks"
	program := filepath.Join(b.TempDir(), "tabwarden-relay")
	must(b, exec.Command("go", "build", "-o", program, "../tabwarden-relay").Run())
	serve := exec.CommandContext(b.Context(), program, "serve", "--json", "--listen", "127.0.0.1:0", "--data", b.TempDir(),
		"--tls-cert", certificate.CertFile, "--tls-key", certificate.KeyFile, "--calls-per-minute", "1000000")
	serve.Env = []string{"TABWARDEN_RELAY_ADMIN_TOKEN=" + adminToken}
	printed, err := serve.StdoutPipe()
	must(b, err)
	must(b, serve.Start())
	var info relay.Info
	must(b, json.NewDecoder(bufio.NewReader(printed)).Decode(&info))
	invitation, err := relay.Admin{Origin: info.URL, Token: adminToken}.Invite(b.Context(), "")
	must(b, err)
	paired := apptest.Do(b, app, control.Pair, control.Pairing{URL: info.URL, Code: invitation.Code})
	connection, err := mcpclient.NewStreamableHttpClient(paired.URL+"?tools="+client.AllTools,
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + paired.Token}),
		transport.WithHTTPBasicClient(&http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: certificate.Roots}}}))
	must(b, err)
	return through(b, apptest.Greet(b, "cloud", connection).Session)
}

// BenchmarkInterfaces prints the median time of each tool through each interface, on a small page
// and a large one. Run it with -benchtime 1x.
func BenchmarkInterfaces(b *testing.B) {
	const repeats = 7
	_, err := os.Stat(documentation)
	must(b, err)
	site := httptest.NewServer(http.FileServer(http.Dir(documentation)))
	defer site.Close()
	certificate, err := relaytest.WriteCertificate(b.TempDir())
	must(b, err)
	b.Setenv("SSL_CERT_FILE", certificate.CertFile)
	app := apptest.New(b, apptest.Options{Env: []string{"SSL_CERT_FILE=" + certificate.CertFile}})
	app.Run(b, "profiles", "create", "bench")
	callers := []caller{through(b, app.Agent(b, "stdio").Session), through(b, app.HTTPAgent(b, "http").Session), throughCLI(b, app), throughRelay(b, app, certificate)}
	for _, known := range app.State(b).Clients {
		apptest.Do(b, app, control.SetGrant, control.Grant{Client: known.Name, Profile: "bench", Scripts: true, Data: true})
	}

	var names []string
	cells := map[string][]string{}
	for _, path := range []string{"/library/getpass.html", "/library/stdtypes.html"} {
		for _, call := range callers {
			tab := strings.Fields(call("browser_open", model.OpenArgs{URL: site.URL + path}))[1]
			for _, work := range everyTool(tab, site.URL+path) {
				times := make([]time.Duration, repeats)
				for i := range times {
					began := time.Now()
					if reply := call(work.tool, work.args); !strings.Contains(reply, work.shows) {
						b.Fatalf("%s lacks %q:\n%.500s", work.name, work.shows, reply)
					}
					times[i] = time.Since(began)
				}
				if slices.Sort(times); cells[work.name] == nil {
					names = append(names, work.name)
				}
				cells[work.name] = append(cells[work.name], fmt.Sprintf("%.1f", times[repeats/2].Seconds()*1000))
			}
			call("browser_tabs", model.TabsArgs{Action: "close", Tabs: []string{tab}})
		}
	}
	fmt.Println("| ms | Small: stdio | HTTP | CLI | relay | Large: stdio | HTTP | CLI | relay |\n|---|---|---|---|---|---|---|---|---|")
	for _, name := range names {
		fmt.Printf("| %s | %s |\n", name, strings.Join(cells[name], " | "))
	}
}

type work struct {
	name, tool string
	args       any
	// shows is what a right reply contains.
	shows string
}

func everyTool(tab, url string) []work {
	const search = "input[name=q]"
	read := func(mode, find string, limit int) model.ReadArgs {
		return model.ReadArgs{Tab: tab, Mode: mode, Find: find, MaxChars: limit}
	}
	act := func(step model.Step) model.ActArgs { return model.ActArgs{Tab: tab, Steps: []model.Step{step}} }
	field := ".related:not(.related ~ *) " + search
	return []work{
		{"open", "browser_open", model.OpenArgs{Tab: tab, URL: url}, "link"},
		{"read tree", "browser_read", read("tree", "", 0), "heading"},
		{"read tree, all", "browser_read", read("tree", "", 5_000_000), "Python Software Foundation"},
		{"read text, all", "browser_read", read("text", "", 5_000_000), "Python Software Foundation"},
		{"read links", "browser_read", read("links", "", 0), "http://"},
		{"read html", "browser_read", read("html", "", 0), "<a"},
		{"find", "browser_read", read("tree", "Copyright", 0), "Copyright"},
		{"fill", "browser_act", act(model.Step{Do: "fill", Selector: field, Text: new("lists")}), "tab " + tab},
		{"click", "browser_act", act(model.Step{Do: "click", Selector: field}), "tab " + tab},
		{"press", "browser_act", act(model.Step{Do: "press", Key: "x"}), "x"},
		{"screenshot", "browser_screenshot", model.ScreenshotArgs{Tab: tab}, "observation"},
		{"screenshot, labels", "browser_screenshot", model.ScreenshotArgs{Tab: tab, Labels: true}, "observation"},
		{"evaluate", "browser_evaluate", model.EvaluateArgs{Tab: tab, Script: "1+1"}, "2"},
		{"logs", "browser_logs", model.LogsArgs{Tab: tab, Kind: "network"}, "GET"},
		{"tabs", "browser_tabs", model.TabsArgs{Action: "list"}, "tab " + tab},
		{"profiles", "browser_profiles", model.ProfilesArgs{Action: "list"}, "bench"},
		{"notes", "browser_notes", model.NotesArgs{Site: "docs.example", Action: "record", Text: "Search is at the top."}, "docs.example"},
		{"cookies", "browser_data", apptest.Args{"action": "cookies", "tab": tab}, ""},
		{"context", "get_browser_context", apptest.Args{"view": apptest.Args{"kind": "workspaces"}}, "workspace_ref"},
	}
}
