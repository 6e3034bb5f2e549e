package page

import (
	"context"
	"errors"
	"maps"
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
)

// inspect tells a world what only the debugger can see: closed shadow roots, and which elements
// listen for clicks. It reports whether the tree may look different now. It needs p.numbering.
func (p *Page) inspect(ctx context.Context, w *world) (found bool, err error) {
	defer p.post(w.session, "Runtime.releaseObjectGroup", object{"objectGroup": inspectGroup})
	hosts := p.post(w.session, "Runtime.evaluate", object{
		"expression": "tabwarden.methods.possibleHosts()", "uniqueContextId": w.uniqueID, "objectGroup": inspectGroup,
		"serializationOptions": object{"serialization": "deep", "maxDepth": 1, "additionalParameters": object{"maxNodeDepth": 0}},
	})
	nodes, err := p.newListeners(ctx, w)
	if err != nil {
		return false, err
	}
	described, err := p.await(ctx, hosts)
	if err != nil {
		return false, err
	}
	for _, root := range gjson.GetBytes(described, "result.deepSerializedValue.value.#.value.shadowRoot.value").Array() {
		if root.Get("mode").Str == "closed" {
			nodes = append(nodes, root.Get("backendNodeId").Int())
		}
	}
	if len(nodes) == 0 {
		return false, nil
	}
	p.claimElements(w)
	adopted, err := p.passNodes(ctx, w, "adopt", nodes)
	return adopted.Bool(), err
}

// claimElements has the other frames of a process touch their elements first. Their listeners are
// listed along with this frame's, and an element keeps the prototypes of the frame that first touches it.
func (p *Page) claimElements(w *world) {
	for _, other := range inspectState(p, func(a *attachment) []*world { return slices.Collect(maps.Values(a.worlds)) }) {
		if other != w && other.session == w.session {
			p.postCall(other, 0, "touchElements", nil)
		}
	}
}

func (p *Page) newListeners(ctx context.Context, w *world) (nodes []int64, err error) {
	// With a handle in no object group, Chrome leaves the handlers themselves out of its reply. It must
	// be of the page's own world: with one of ours, the tab crashes a little later on pages such as Quill's.
	if w.document == "" {
		node, err := p.describeNode(ctx, w, "theDocument")
		if err != nil {
			return nil, err
		}
		handle, err := p.send(ctx, w.session, "DOM.resolveNode", object{"backendNodeId": node.Get("backendNodeId").Int()})
		if err != nil {
			return nil, err
		}
		w.document = handle.Get("object.objectId").Str
	}
	reply, err := p.send(ctx, w.session, "DOMDebugger.getEventListeners", object{"objectId": w.document, "depth": -1, "pierce": true})
	if err != nil {
		return nil, err
	}
	listening := map[int64]bool{}
	for _, listener := range reply.Get("listeners").Array() {
		switch listener.Get("type").Str {
		case "click", "dblclick", "mousedown", "pointerdown", "contextmenu", "drop":
			node := listener.Get("backendNodeId").Int()
			if !w.inspected[node] && !listening[node] && len(nodes) < maxListeners {
				nodes = append(nodes, node)
			}
			listening[node] = true
		}
	}
	w.inspected = listening
	return nodes, nil
}

// passNodes calls a method with nodes that the debugger has named, leaving out those that are gone.
func (p *Page) passNodes(ctx context.Context, w *world, method string, nodes []int64) (gjson.Result, error) {
	resolving := make([]browser.Pending, len(nodes))
	for i, node := range nodes {
		resolving[i] = p.post(w.session, "DOM.resolveNode", object{"backendNodeId": node, "executionContextId": w.contextID, "objectGroup": inspectGroup})
	}
	arguments := []object{{"value": method}}
	for _, pending := range resolving {
		resolved, err := p.await(ctx, pending)
		if _, gone := errors.AsType[*browser.CDPError](err); err != nil && !gone {
			return gjson.Result{}, err
		}
		if id := gjson.GetBytes(resolved, "object.objectId").Str; id != "" {
			arguments = append(arguments, object{"objectId": id})
		}
	}
	reply, err := p.send(ctx, w.session, "Runtime.callFunctionOn", object{
		"functionDeclaration": `function (method, ...nodes) { return tabwarden.methods[method](...nodes) }`,
		"uniqueContextId":     w.uniqueID, "arguments": arguments, "returnByValue": true,
	})
	return reply.Get("result.value"), err
}
