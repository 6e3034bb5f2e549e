package page

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

// logged reads a log once it has all these parts.
func (b *tab) logged(args model.LogsArgs, parts ...string) (text string) {
	b.t.Helper()
	browsertest.Eventually(b.t, fmt.Sprint("a log with ", parts), func() bool {
		result, _ := b.Logs(b.ctx, args)
		text = result.Body
		for _, part := range parts {
			if !strings.Contains(text, part) {
				return false
			}
		}
		return text != ""
	})
	return text
}

var (
	console    = model.LogsArgs{Kind: "console"}
	network    = model.LogsArgs{Kind: "network"}
	lastCursor = regexp.MustCompile(`cursor=(\d+)$`)
)

func TestTheConsoleLog(t *testing.T) {
	b := open(t, "")
	b.serve("/frame", `<script>console.info('from a frame')</script>`)
	b.show(`<iframe src="http://other.test:{port}/frame"></iframe><script>
		console.log('%c%s items', 'color:red', 3, {a: 1, b: 'x'}, [1, null], undefined); console.warn('one\n! two @5'); Promise.reject(new Error('later')); null.x</script>`)
	all := b.logged(console, `log: 3 items {a: 1, b: "x"} [1, null] undefined`, `warning: one ! two \@5`, "info: from a frame",
		"error: Uncaught TypeError: Cannot read properties of null", "Error: later")
	b.Rest(b.ctx)
	b.eval("console.log('after a rest')")
	later := b.logged(model.LogsArgs{Kind: "console", Cursor: lastCursor.FindStringSubmatch(all)[1]}, "after a rest")
	b.lacks(later, "items", "TypeError")
	b.lacks(b.logged(model.LogsArgs{Kind: "console", Find: "ERROR"}, "TypeError"), "items")
}

func TestAFloodedLogIsBoundedAndReadInPieces(t *testing.T) {
	b := open(t, "")
	for batch := range 6 {
		b.eval(fmt.Sprintf("for (let i = 1; i <= 200; i++) console.log('line', %d + i, 'x'.repeat(50))", 200*batch))
	}
	text := b.logged(console, "(200 earlier entries are no longer kept)\nlog: line 201 ", "more entries; continue with cursor=")
	lines := 0
	for text != "(no entries)" {
		lines += strings.Count(text, "log: line")
		text = b.logged(model.LogsArgs{Kind: "console", Cursor: lastCursor.FindStringSubmatch(text)[1]})
	}
	b.equal(fmt.Sprint(lines), "1000")
}

func TestTheNetworkLog(t *testing.T) {
	b := open(t, "")
	b.mux.Handle("/old", http.RedirectHandler("/data", http.StatusFound))
	b.mux.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{\"n\":1}\n! forged") })
	b.mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	b.serve("/frame", `<script>fetch('/data?framed').then((r) => r.text())</script>`)
	b.show(`<iframe src="http://other.test:{port}/frame"></iframe>
		<script>fetch('/old').then((r) => r.text()); fetch('/missing', {method: 'POST', body: 'a=1'}); fetch('/broken')</script>`)
	all := b.logged(network, "GET 200 document", "GET 302 fetch", "POST 404 fetch", "/missing sent: a=1", "GET failed net::ERR_", "/data?framed")
	name := regexp.MustCompile(`(?m)^(n\d+) .*/data$`).FindStringSubmatch(all)[1]
	for _, body := range []string{name, "framed"} {
		b.logged(model.LogsArgs{Kind: "network", Body: body}, "{\"n\":1}\n\\! forged")
	}
	blocked := "other.test"
	b.blocked.Store(&blocked)
	b.lacks(b.logged(network), "framed")
	_, err := b.Logs(b.ctx, model.LogsArgs{Kind: "network", Body: "framed"})
	b.has(fmt.Sprint(err), "NOT_FOUND")
}

func TestSecretsAreInNoLog(t *testing.T) {
	b := open(t, "")
	b.mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"got":%s,"Authorization":%q}`, body, r.Header.Get("Authorization"))
	})
	b.serve("/welcome", "Welcome")
	b.show(`<form action=/welcome><input type=password name=a aria-label=Secret><input type=password name=b value="saved-by-chrome">
		<input name=c autocomplete=cc-number aria-label=Card><input name=d value=plain><button type=button id=go>Go</button></form><script>
		document.cookie = 'x=cookie-value'
		go.onclick = async () => {
			const all = JSON.stringify(Object.fromEntries(new FormData(go.form)))
			console.log(all, document.cookie)
			await (await fetch('/echo', {method: 'POST', body: all, headers: {Authorization: 'Token header-value'}})).text()
			go.form.submit()
		}</script>`)
	result, err := b.try(`{"do":"fill","name":"Secret","text":"zq \"&ü/9"}, {"do":"fill","name":"Card","text":"4242 4242 4242 4242"}, {"do":"click","name":"Go"}, {"do":"wait","text":"Welcome"}`)
	b.must(err)
	all := result.URL + b.logged(console, "plain") + b.logged(network, "/echo sent:", "d=plain")
	b.lacks(all, "zq", "saved-by", "4242+", "4242 ", "cookie-value", "header-value")
}
