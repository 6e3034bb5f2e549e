package extra

import (
	"cmp"
	"context"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

type object = map[string]any

const (
	// answerTimeout is how long a page may take over a command, where the action sets no time.
	answerTimeout = 30 * time.Second
	// ownWorld is where our scripts run, out of reach of the page's.
	ownWorld = "tabwarden-extra"
)

//go:embed script/*.js
var scripts embed.FS

// invoke returns an expression that calls the function in script/NAME.js.
func invoke(name string, argument any) string {
	source, _ := scripts.ReadFile("script/" + name + ".js")
	encoded, _ := json.Marshal(argument)
	function := strings.Replace(string(source), "export default ", "", 1)
	return fmt.Sprintf("(%s)(%s)", function, encoded)
}

// send runs one command in the prepared tab.
func (t *Tab) send(ctx context.Context, method string, params, out any) error {
	return t.sendWithin(ctx, answerTimeout, method, params, out)
}

func (t *Tab) sendWithin(ctx context.Context, limit time.Duration, method string, params, out any) error {
	if t.dialogOpen.Load() {
		return model.Fail(model.DialogOpen, "A dialog is open in %s. Answer it with a dialog step first.", t.ref)
	}
	if err := t.page.Prepare(ctx); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := browser.Send(limited, t.cdp, browser.Command{Method: method, Params: params}, out)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return model.Fail(model.Timeout, "%s did not answer in %s, and may still do it. Look at the tab before you try again.", t.ref, limit)
	}
	return err
}

type frame struct{ ID, URL string }

// mainFrame returns the tab's top frame, unless the rules close its site to the agent.
func (c *call) mainFrame(t *Tab) (frame, error) {
	var tree struct{ FrameTree struct{ Frame frame } }
	if err := t.send(c, "Page.getFrameTree", nil, &tree); err != nil {
		return frame{}, err
	}
	if !c.MayRead(tree.FrameTree.Frame.URL) {
		return frame{}, model.Fail(model.SiteBlocked, "The rules close the site in %s to you. Open another page in it.", t.ref)
	}
	return tree.FrameTree.Frame, nil
}

// evaluation is an expression to run in a tab's top frame.
type evaluation struct {
	// world names an isolated world. Empty is the page's own.
	world, expression string
	// limit is answerTimeout if zero.
	limit time.Duration
}

func (c *call) evaluate(t *Tab, e evaluation, out any) error {
	top, err := c.mainFrame(t)
	if err != nil {
		return err
	}
	params := object{"expression": e.expression, "awaitPromise": true, "returnByValue": true}
	if e.world != "" {
		var world struct{ ExecutionContextID int }
		if err := t.send(c, "Page.createIsolatedWorld", object{"frameId": top.ID, "worldName": e.world}, &world); err != nil {
			return err
		}
		params["contextId"] = world.ExecutionContextID
	}
	var outcome struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct {
			Text      string
			Exception struct{ Description string }
		}
	}
	if err := t.sendWithin(c, cmp.Or(e.limit, answerTimeout), "Runtime.evaluate", params, &outcome); err != nil {
		return err
	}
	if thrown := outcome.ExceptionDetails; thrown != nil {
		reason, _, _ := strings.Cut(cmp.Or(thrown.Exception.Description, thrown.Text), "\n")
		return model.Fail(model.ScriptError, "The page answered with %s. Put that right and try again.", page.Quote(fmt.Sprintf("%.500s", reason)))
	}
	if out == nil || outcome.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(outcome.Result.Value, out)
}

// chrome calls an extension API and decodes its result into out, unless out is nil.
func (c *call) chrome(out any, function string, args ...any) error {
	result, err := c.Browser().Chrome(c, function, args...)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(result, out)
}

// copyStream writes out one of Chrome's streams and closes it.
func (t *Tab) copyStream(ctx context.Context, w io.Writer, handle string) error {
	for {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		if err := t.send(ctx, "IO.read", object{"handle": handle, "size": 1 << 20}, &chunk); err != nil {
			return err
		}
		var data io.Reader = strings.NewReader(chunk.Data)
		if chunk.Base64Encoded {
			data = base64.NewDecoder(base64.StdEncoding, data)
		}
		if _, err := io.Copy(w, data); err != nil {
			return err
		}
		if chunk.EOF {
			return t.send(ctx, "IO.close", object{"handle": handle}, nil)
		}
	}
}
