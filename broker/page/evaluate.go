package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

//go:embed plain.js
var plainModule string

const (
	scriptTimeout = 30 * time.Second
	scriptGroup   = "tabwarden-script"
)

var returnWord = regexp.MustCompile(`\breturn\b`)

// Evaluate runs an expression or an async function body in the page's own world, and returns its value as JSON.
func (p *Page) Evaluate(ctx context.Context, call Call, args model.EvaluateArgs) (Result, error) {
	defer p.atWork()()
	var s script
	err := p.acrossDocuments(ctx, func() (err error) {
		if err = p.stopAtChallenge(ctx); err == nil {
			s, err = p.newScript(ctx, args)
		}
		return err
	})
	if err == nil {
		err = cmp.Or(p.yieldToPerson(ctx), p.blocked(), call.Proceed())
	}
	if err == nil {
		err = call.Begin(0)
	}
	if err != nil {
		return p.result(""), p.explain(ctx, err)
	}
	p.hold(fileChoosers, linger)
	p.update(func(*attachment) { p.lastActed = time.Now() })
	value, err := p.besideChallengeCheck(ctx, func() (string, error) { return s.run(ctx) })
	switch {
	case isDocumentGone(err):
		err = model.Fail(model.ScriptError, "The script ran, but the page navigated before it had a value. Read the page.")
	case err == nil && args.SaveAs != "":
		value, err = p.saveValue(args.SaveAs, value)
	case err == nil:
		// This escape keeps the text valid JSON.
		value = refLike.ReplaceAllStringFunc(value, func(ref string) string { return `\u0040` + ref[1:] })
		value = p.fit(strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\u2029", `\u2029`).Replace(value), defaultBudget)
	}
	return p.result(value), p.explainAfterEffect(ctx, err)
}

// script is an agent's script, and the element that it is bound to, if any.
type script struct {
	p                        *Page
	source, session, element string
}

func (p *Page) newScript(ctx context.Context, args model.EvaluateArgs) (script, error) {
	s := script{p: p, source: strings.TrimSpace(args.Script)}
	if s.source == "" {
		return s, model.Fail(model.InvalidArgument, "The script is empty. Give an expression, such as document.title.")
	}
	if args.Ref == "" {
		// Where sites are restricted, this checks the one that the tab is really on.
		if p.host.GuardsDocuments() || p.result("").Title == "" {
			return s, p.call(ctx, topFrame, nil, "afterQueuedTasks")
		}
		return s, nil
	}
	found, err := p.findRef(ctx, args.Ref)
	if err != nil {
		return s, err
	}
	w, err := p.worldOf(ctx, found.frame)
	if err != nil {
		return s, err
	}
	node, err := p.describeNode(ctx, w, "elementOf", found.ref)
	if err != nil {
		return s, err
	}
	resolved, err := p.send(ctx, w.session, "DOM.resolveNode", object{"backendNodeId": node.Get("backendNodeId").Int(), "objectGroup": scriptGroup})
	s.session, s.element = w.session, resolved.Get("object.objectId").Str
	return s, err
}

// run tries the forms that the source may have. One that does not compile has had no effect.
func (s script) run(ctx context.Context) (string, error) {
	// A function is called, as other tools do with one.
	expression := "const value = (\n" + strings.TrimRight(s.source, "; \t\n") + "\n); return typeof value === 'function' ? value(element) : value"
	reply, err := s.runBody(ctx, expression)
	if err == nil && isCompileError(reply) {
		if s.element == "" && !returnWord.MatchString(s.source) {
			// Statements with no return have the value of the last, as in a console.
			reply, err = s.send(ctx, "Runtime.evaluate", object{"expression": "{\n" + s.source + "\n}", "replMode": true})
		} else {
			reply, err = s.runBody(ctx, s.source)
		}
	}
	if s.element != "" || reply.Get("result.objectId").Exists() {
		defer s.p.post(s.session, "Runtime.releaseObjectGroup", object{"objectGroup": scriptGroup})
	}
	if id := reply.Get("result.objectId").Str; err == nil && id != "" && !reply.Get("exceptionDetails").Exists() {
		_, plain, _ := strings.Cut(plainModule, "export ")
		reply, err = s.send(ctx, "Runtime.callFunctionOn", object{
			"functionDeclaration": "async function () { return (" + plain + ")(await this) }", "objectId": id, "returnByValue": true,
		})
	}
	if err != nil {
		return "", err
	}
	if failure := reply.Get("exceptionDetails"); failure.Exists() {
		message, _, _ := strings.Cut(exceptionText(failure), "\n    at ")
		return "", model.Fail(model.ScriptError, "The script threw %s. Correct it; what it did before that stands.", Quote(clip(message, 1000)))
	}
	if special := reply.Get("result.unserializableValue"); special.Exists() {
		return special.Raw, nil
	}
	return cmp.Or(reply.Get("result.value").Raw, "null"), nil
}

func (s script) runBody(ctx context.Context, body string) (gjson.Result, error) {
	function := "async function (element) {\n" + body + "\n}"
	if s.element == "" {
		return s.send(ctx, "Runtime.evaluate", object{"expression": "(" + function + ")()"})
	}
	return s.send(ctx, "Runtime.callFunctionOn", object{"functionDeclaration": function, "objectId": s.element, "arguments": []object{{"objectId": s.element}}})
}

// isCompileError tells a syntax error in the source from one that it threw, which is a rejection.
func isCompileError(reply gjson.Result) bool {
	details := reply.Get("exceptionDetails")
	return details.Get("exception.className").Str == "SyntaxError" && !strings.Contains(details.Get("text").Str, "in promise")
}

func (s script) send(ctx context.Context, method string, params object) (gjson.Result, error) {
	params["awaitPromise"], params["objectGroup"] = true, scriptGroup
	pending := s.p.post(s.session, method, params)
	// Most scripts end at once. One that waits may be waiting for a frame.
	paint := time.AfterFunc(pulseEvery, func() { s.p.hold(painting, scriptTimeout) })
	defer paint.Stop()
	reply, err := s.p.awaitFor(ctx, pending, scriptTimeout)
	if errors.Is(err, errUnresponsive) {
		// With no script running, Chrome would stop the page's next one. It refuses this to an extension.
		if s.p.isStuck(ctx, s.session) {
			s.p.post(s.session, "Runtime.terminateExecution", nil)
		}
		err = model.Fail(model.Timeout, "The script did not end within %d s. What it did stands. If the page no longer answers, reload it with browser_open.", int(scriptTimeout.Seconds()))
	}
	return gjson.ParseBytes(reply), err
}

// saveValue writes a string as it is and any other value as JSON.
func (p *Page) saveValue(name, value string) (string, error) {
	if parsed := gjson.Parse(value); parsed.Type == gjson.String && !strings.HasSuffix(strings.ToLower(name), ".json") {
		value = parsed.Str
	}
	return p.save(name, []byte(value))
}

// save writes a new file, and returns the line that says so.
func (p *Page) save(name string, content []byte) (string, error) {
	file, err := p.host.CreateFile(name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", model.Fail(model.StorageFailed, "%s could not be written: %v. Free some space, and try again.", Quote(name), err)
	}
	return fmt.Sprintf("saved %s (%d bytes)", Escape(file.Name()), len(content)), nil
}
