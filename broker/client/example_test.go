package client_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"log"
	"net/http"
	"net/http/httptest"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// A form takes two calls: open, then act on the refs in the reply.
func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Search</title><input aria-label="Query" id="q">
			<button onclick="document.title = 'Results for ' + q.value">Go</button>`)
	}))
	defer site.Close()

	ctx := context.Background()
	broker := must(client.ConnectOrStart(ctx, must(home.Find()), "tabwarden"))
	defer broker.Close()
	session := broker.Session("my-program", "")

	page := must(session.Call(ctx, "browser_open", model.OpenArgs{URL: site.URL}))
	tab := page.Tab.Ref
	must(session.Call(ctx, "browser_act", model.ActArgs{Tab: tab, Steps: []model.Step{
		{Do: "fill", Ref: must(page.Ref("textbox", "Query")), Text: new("teapots")},
		{Do: "click", Ref: must(page.Ref("button", "Go"))},
	}}))

	var title string
	if err := must(session.Call(ctx, "browser_evaluate", model.EvaluateArgs{Tab: tab, Script: "document.title"})).Value(&title); err != nil {
		log.Panic(err)
	}
	shot := must(session.Call(ctx, "browser_screenshot", model.ScreenshotArgs{Tab: tab, Format: "png", LongEdge: 400}))
	fmt.Println(title)
	fmt.Println(must(png.DecodeConfig(bytes.NewReader(shot.Images[0].Data))).Width, "pixels wide")
	// Output:
	// Results for teapots
	// 400 pixels wide
}

// A failure is a model.Problem, whose code a program can act on.
func ExampleSession_Call() {
	ctx := context.Background()
	broker := must(client.ConnectOrStart(ctx, must(home.Find()), "tabwarden"))
	defer broker.Close()

	_, err := broker.Session("my-program", "").Call(ctx, "browser_read", map[string]any{"tab": "t999"})
	fmt.Println(model.AsProblem(err).Code)
	// Output: TAB_NOT_FOUND
}

// The control API does what the window does.
func ExampleDo() {
	ctx := context.Background()
	broker := must(client.ConnectOrStart(ctx, must(home.Find()), "tabwarden"))
	defer broker.Close()

	must(client.Do(ctx, broker, control.SetRule, control.Rule{Site: "bank.example", Verdict: control.Block}))
	for _, rule := range must(client.Do(ctx, broker, control.Status, control.None{})).Rules {
		fmt.Println(rule.Verdict, rule.Site)
	}
	// Output: block bank.example
}
