package cli_test

import (
	"encoding/json"
	"errors"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
)

// TestScripts runs each file of testdata/script in a home of its own. $SITE serves the script's own files.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			app, err := apptest.Start(apptest.Options{})
			if err != nil {
				return err
			}
			site := httptest.NewServer(http.FileServer(http.Dir(env.WorkDir)))
			env.Defer(site.Close)
			env.Defer(app.Close)
			proxied := strings.Replace(browsertest.BrowserArgs(), "--no-proxy-server", "--proxy-server="+site.URL, 1)
			env.Vars = append(append(env.Vars, app.Env...), "SITE="+site.URL, "ARGS_WITH_SITE_AS_PROXY="+proxied)
			env.Values["app"] = app
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "isjson": isJSON, "isimage": isImage, "until": until, "answer": answer, "browsers": browsers,
		},
	})
}

// exits CODE ARGS runs tabwarden and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("tabwarden", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// isjson checks that standard output is one JSON value.
func isJSON(ts *testscript.TestScript, _ bool, _ []string) {
	if !json.Valid([]byte(ts.ReadFile("stdout"))) {
		ts.Fatalf("standard output is not one JSON value")
	}
}

// isimage FILE FORMAT checks that a file decodes.
func isImage(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	defer file.Close()
	if _, format, err := image.Decode(file); err != nil || format != args[1] {
		ts.Fatalf("%s is %q: %v", args[0], format, err)
	}
}

// until TEXT ARGS runs tabwarden again and again until it prints the text.
func until(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, func() bool {
		return ts.Exec("tabwarden", args[1:]...) == nil && strings.Contains(ts.ReadFile("stdout"), args[0])
	})
}

// answer TEXT allow|deny [REPLY] waits until the person is asked about the text, and answers.
func answer(ts *testscript.TestScript, _ bool, args []string) {
	until(ts, false, []string{args[0], "confirm", "list"})
	_, firstRow, _ := strings.Cut(ts.ReadFile("stdout"), "\n")
	ts.Check(ts.Exec("tabwarden", append([]string{"confirm", args[1], strings.Fields(firstRow)[0]}, args[2:]...)...))
}

// browsers waits until some browser of the script runs, or with ! until none does.
func browsers(ts *testscript.TestScript, none bool, _ []string) {
	eventually(ts, func() bool { return none == (len(ts.Value("app").(*apptest.App).Processes("--user-data-dir")) == 0) })
}

func eventually(ts *testscript.TestScript, holds func() bool) {
	for deadline := time.Now().Add(browsertest.Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting")
		}
	}
}
