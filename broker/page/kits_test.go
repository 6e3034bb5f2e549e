package page

import (
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

// kit is a page built on a real component library, in testdata/kits/pages.
type kit struct {
	*tab
	tally *agreement
}

var kitTasks = map[string]func(kit){
	"mui": func(k kit) {
		k.on(`textbox "Name"`, `"do":"fill","text":"Ana 李"`)
		k.on(`textbox "Note"`, `"do":"fill","text":"one\ntwo"`)
		k.on(`combobox "Size"`, `"do":"select","text":"Large"`)
		k.on(`combobox "City"`, `"do":"fill","text":"Li"`)
		k.click(`option "Lisbon"`)
		k.on(`checkbox "Gift wrap"`, `"do":"check"`)
		k.on(`switch "Newsletter"`, `"do":"check"`)
		k.on(`radio "Cash"`, `"do":"check"`)
		k.on(`slider "Tip"`, `"do":"fill","text":"25"`)
		k.click(`radio "4 Stars"`)
		k.has(k.read(model.ReadArgs{Mode: "table", Next: "Go to next page"}), "is disabled", "Order 1\nOrder 2\nOrder 3")
		k.click(`button "More"`, `button "Place order"`, `button "Confirm"`)
		k.is("result", `{"name":"Ana 李","note":"one\ntwo","size":"l","city":"Lisbon","gift":true,"news":true,"pay":"Cash","tip":25,"stars":4}`)
	},
	"radix": func(k kit) {
		k.on(`combobox "Fruit"`, `"do":"select","text":"Cherry"`)
		k.click(`button "Actions"`, `menuitem "Share"`, `menuitem "By mail"`, `button "Rename"`)
		k.lacks(k.mode("tree"), "Actions")
		k.on(`textbox "Name"`, `"do":"fill","text":"atlas"`)
		k.click(`button "Save"`, `tab "Advanced"`)
		k.on(`switch "Dark mode"`, `"do":"check"`)
		k.on(`slider "Volume"`, `"do":"press","key":"ArrowRight"`)
		k.is("result", `{"name":"ATLAS","fruit":"Cherry","dark":true,"volume":6,"shared":"mail"}`)
	},
	"shoelace": func(k kit) {
		k.on(`textbox "Name"`, `"do":"fill","text":"Ana"`)
		k.on(`textbox "Password"`, `"do":"fill","text":"hunter22"`)
		k.click(`button "Show password"`)
		k.lacks(k.mode("tree")+k.mode("html")+k.mode("text"), "hunter22")
		k.on(`textbox "Note"`, `"do":"type","text":"hi"`)
		k.on(`combobox "Size"`, `"do":"select","text":"Large"`)
		k.on(`checkbox "Gift wrap"`, `"do":"check"`)
		k.on(`switch "Newsletter"`, `"do":"check"`)
		k.on(`radio "Cash"`, `"do":"check"`)
		k.on(`slider "Tip"`, `"do":"fill","text":"25"`)
		k.click(`tab "Finish"`, `button "Actions"`, `menuitem "Send"`, `button "Confirm"`)
		k.is("result", `{"name":"Ana","password":"hunter22","note":"hi","size":"l","gift":"yes","news":"yes","pay":"cash","tip":"25"}`)
	},
	"editors": func(k kit) {
		k.on(`textbox "Write a reply"`, `"do":"fill","text":"你好 👋\nsecond"`)
		k.click(`button "bold"`)
		k.act(`{"do":"type","text":"!"}`)
		k.is("quill.getSemanticHTML()", `"<p>你好&nbsp;👋</p><p>second<strong>!</strong></p>"`)
		k.on(`textbox "Article"`, `"do":"fill","text":"first draft"`)
		k.on(`textbox "Article"`, `"do":"fill","text":"one\ntwo"`)
		k.is("prose.state.doc.children.map((node) => node.textContent)", `["one","two"]`)
		k.on(`textbox "Script"`, `"do":"fill","text":"if (a) {\n    b();\n}"`)
		k.act(`{"do":"type","text":" // end"}`)
		k.is("code.getValue()", `"if (a) {\n    b();\n} // end"`)
	},
	"virtual": func(k kit) {
		reused := k.ref(`button "Invite"`)
		k.on(`region "People"`, `"do":"scroll","dy":150000`)
		k.fails(model.StaleRef, `{"do":"click","ref":%q}`, reused)
		k.click("Person 5003\n  button \"Invite\"")
		k.is("result", "5003")
	},
}

// openKit bundles a page of testdata/kits/pages, and shows it.
func openKit(t *testing.T, name string) *tab {
	t.Helper()
	b := open(t, "")
	build := exec.Command("node", "build.mjs", b.dir, name)
	build.Dir = "testdata/kits"
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v; run npm ci in %s\n%s", err, build.Dir, output)
	}
	b.mux.Handle("/kits/", http.StripPrefix("/kits", http.FileServer(http.Dir(b.dir))))
	b.show(fmt.Sprintf(`<link rel=stylesheet href=/kits/%[1]s.css><div id=root></div><script src=/kits/%[1]s.js></script>`, name))
	b.act(`{"do":"wait","selector":"button"}`)
	return b
}

func TestTasksOnComponentLibrariesNeedOnlyTheTree(t *testing.T) {
	t.Parallel()
	tally := &agreement{agrees: map[string]bool{}}
	t.Cleanup(func() { tally.check(t) })
	for name, task := range kitTasks {
		t.Run(name, func(t *testing.T) {
			k := kit{openKit(t, name), tally}
			k.cdp("Accessibility.enable", nil)
			task(k)
		})
	}
}

// on runs a step on what has this head in the tree.
func (k kit) on(head, step string) {
	k.t.Helper()
	k.compareWithChrome()
	k.act(`{%s,"ref":%q,"timeout_ms":30000}`, step, k.ref(head))
}

func (k kit) click(heads ...string) {
	k.t.Helper()
	for _, head := range heads {
		k.on(head, `"do":"click"`)
	}
}

// agreement records, for each control that a task met, whether its line has Chrome's role and name.
type agreement struct {
	mu     sync.Mutex
	agrees map[string]bool
}

var (
	chromeControl = regexp.MustCompile(`^(button|link|textbox|searchbox|checkbox|radio|switch|combobox|listbox|option|slider|spinbutton|tab|treeitem|menuitem\w*)$`)
	controlLine   = regexp.MustCompile(`(\w+)(?: ("(?:[^"\\]|\\.)*"))? @\d+`)
)

// compareWithChrome starts from Chrome's tree, so that a control which ours lacks counts against it.
func (k kit) compareWithChrome() {
	ours := map[string]int{}
	tree := k.read(model.ReadArgs{MaxChars: maxBudget})
	for _, line := range controlLine.FindAllStringSubmatch(tree, -1) {
		name, _ := strconv.Unquote(line[2])
		ours[line[1]+" "+strings.ToLower(name)]++
	}
	chromes, err := k.send(k.ctx, "", "Accessibility.getFullAXTree", nil)
	k.must(err)
	k.tally.mu.Lock()
	defer k.tally.mu.Unlock()
	for _, node := range chromes.Get("nodes").Array() {
		if role := node.Get("role.value").Str; !node.Get("ignored").Bool() && chromeControl.MatchString(role) {
			head := role + " " + chromeName(node)
			ours[head]--
			key := fmt.Sprint(k.t.Name(), " ", node.Get("backendDOMNodeId").Int(), ": ", head)
			k.tally.agrees[key] = k.tally.agrees[key] || ours[head] >= 0
		}
	}
}

// chromeName is in lower case, since Chrome applies text-transform to names and we keep the page's own letters.
func chromeName(node gjson.Result) string {
	return strings.ToLower(strings.Join(strings.Fields(node.Get("name.value").Str), " "))
}

func (a *agreement) check(t *testing.T) {
	agreeing := 0
	for control, agrees := range a.agrees {
		if agrees {
			agreeing++
		} else {
			t.Log("the tree lacks", control)
		}
	}
	t.Logf("%d of %d controls have Chrome's role and name", agreeing, len(a.agrees))
	if agreeing*100 < len(a.agrees)*98 {
		t.Error("that is under 98%")
	}
}
