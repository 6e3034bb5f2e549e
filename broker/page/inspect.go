package page

import (
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

const (
	// maxInspections bounds how deep closed shadow roots may nest.
	maxInspections = 8
	// maxListeners bounds how many listening elements one inspection tells the world of.
	maxListeners = 500
	inspectGroup = "tabwarden-inspect"
	// fragmentNode is the DOM's nodeType of a shadow root.
	fragmentNode = 11
)

// inspect tells a world what only the debugger can see: closed shadow roots, and which elements
// listen for clicks. It reports whether the tree may look different now. It needs p.numbering.
func (p *Page) inspect(ctx context.Context, f *frame, w *world) (found bool, err error) {
	defer p.post(w.session, "Runtime.releaseObjectGroup", object{"objectGroup": inspectGroup})
	hosts := p.post(w.session, "Runtime.evaluate", object{
		"expression": "tabwarden.methods.nodesToInspect()", "uniqueContextId": w.uniqueID, "objectGroup": inspectGroup,
		"serializationOptions": object{"serialization": "deep", "maxDepth": 1, "additionalParameters": object{"maxNodeDepth": 0}},
	})
	nodes, err := p.newListeners(ctx, f, w)
	if err != nil {
		return false, err
	}
	described, err := p.await(ctx, hosts)
	if err != nil {
		return false, err
	}
	var roots []int64
	for _, node := range gjson.GetBytes(described, "result.deepSerializedValue.value.#.value").Array() {
		if node.Get("nodeType").Int() == fragmentNode {
			roots = append(roots, node.Get("backendNodeId").Int())
		} else if root := node.Get("shadowRoot.value"); root.Get("mode").Str == "closed" {
			nodes = append(nodes, root.Get("backendNodeId").Int())
		}
	}
	inRoots, err := p.listenersInRoots(ctx, w, roots)
	if err != nil {
		return false, err
	}
	nodes = append(nodes, inRoots...)
	if len(nodes) == 0 {
		return false, nil
	}
	adopted, err := p.passNodes(ctx, w, "adopt", nodes)
	return adopted.Bool(), err
}

// askForDocument gets pageDocument's round trip under way beside the top document's first walk. It needs p.numbering.
func (p *Page) askForDocument(f *frame, w *world) {
	if f.parent == nil && w.documentComing == nil {
		w.documentComing = p.post("", "Runtime.evaluate", object{"expression": "document"})
	}
}

// pageDocument returns a handle on a frame's document in the page's own world. It is in no object
// group, which makes Chrome leave the handlers themselves out of a list of listeners.
func (p *Page) pageDocument(ctx context.Context, f *frame, w *world) (string, error) {
	if f.parent == nil {
		handle, err := p.await(ctx, w.documentComing)
		if err != nil {
			w.documentComing = nil
		}
		return gjson.GetBytes(handle, "result.objectId").Str, err
	}
	node, err := p.describeNode(ctx, w, "theDocument")
	if err != nil {
		return "", err
	}
	handle, err := p.send(ctx, w.session, "DOM.resolveNode", object{"backendNodeId": node.Get("backendNodeId").Int()})
	return handle.Get("object.objectId").Str, err
}

func (p *Page) newListeners(ctx context.Context, f *frame, w *world) (nodes []int64, err error) {
	if w.document == "" {
		if w.document, err = p.pageDocument(ctx, f, w); err != nil {
			return nil, err
		}
	}
	// "pierce" would add shadow roots, but also other worlds' listeners, and mixing worlds here crashes the tab.
	reply, err := p.send(ctx, w.session, "DOMDebugger.getEventListeners", object{"objectId": w.document, "depth": -1})
	if err != nil {
		return nil, err
	}
	listening := map[int64]bool{}
	for _, node := range clickListeners(reply) {
		if !w.inspected[node] && !listening[node] && len(nodes) < maxListeners {
			nodes = append(nodes, node)
		}
		listening[node] = true
	}
	w.inspected = listening
	return nodes, nil
}

func clickListeners(reply gjson.Result) (nodes []int64) {
	for _, listener := range reply.Get("listeners").Array() {
		switch listener.Get("type").Str {
		case "click", "dblclick", "mousedown", "pointerdown", "contextmenu", "drop":
			nodes = append(nodes, listener.Get("backendNodeId").Int())
		}
	}
	return nodes
}

// listenersInRoots asks shadow roots one by one, through handles like pageDocument's. It leaves out those that are gone.
func (p *Page) listenersInRoots(ctx context.Context, w *world, roots []int64) (nodes []int64, err error) {
	resolving := make([]browser.Pending, len(roots))
	for i, root := range roots {
		resolving[i] = p.post(w.session, "DOM.resolveNode", object{"backendNodeId": root})
	}
	var listing []browser.Pending
	for _, pending := range resolving {
		resolved, err := p.awaitUnlessGone(ctx, pending)
		if err != nil {
			return nil, err
		}
		if handle := resolved.Get("object"); handle.Exists() {
			listing = append(listing, p.post(w.session, "DOMDebugger.getEventListeners", object{"objectId": handle.Get("objectId").Str, "depth": -1}))
			p.release(w, handle)
		}
	}
	for _, pending := range listing {
		reply, err := p.awaitUnlessGone(ctx, pending)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, clickListeners(reply)...)
	}
	// A root's own listener says nothing of where to click.
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(node int64) bool { return slices.Contains(roots, node) })
	return nodes[:min(len(nodes), maxListeners)], nil
}

// awaitUnlessGone returns nothing for a command about a node that Chrome no longer has.
func (p *Page) awaitUnlessGone(ctx context.Context, pending browser.Pending) (gjson.Result, error) {
	raw, err := p.await(ctx, pending)
	if _, gone := errors.AsType[*browser.CDPError](err); gone {
		err = nil
	}
	return gjson.ParseBytes(raw), err
}

// passNodes calls a method with nodes that the debugger has named, leaving out those that are gone.
func (p *Page) passNodes(ctx context.Context, w *world, method string, nodes []int64) (gjson.Result, error) {
	resolving := make([]browser.Pending, len(nodes))
	for i, node := range nodes {
		resolving[i] = p.post(w.session, "DOM.resolveNode", object{"backendNodeId": node, "executionContextId": w.contextID, "objectGroup": inspectGroup})
	}
	arguments := []object{{"value": method}}
	for _, pending := range resolving {
		resolved, err := p.awaitUnlessGone(ctx, pending)
		if err != nil {
			return gjson.Result{}, err
		}
		if id := resolved.Get("object.objectId").Str; id != "" {
			arguments = append(arguments, object{"objectId": id})
		}
	}
	reply, err := p.send(ctx, w.session, "Runtime.callFunctionOn", object{
		"functionDeclaration": `function (method, ...nodes) { return tabwarden.methods[method](...nodes) }`,
		"uniqueContextId":     w.uniqueID, "arguments": arguments, "returnByValue": true,
	})
	return reply.Get("result.value"), err
}
