package page

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/model"
)

// pagedList shows rows that a server sends, two a page. The second row of each page is the first of the next.
const pagedList = `<p id=note></p><table><thead><tr><th>Item<tbody id=rows></table><span id=pager></span><script>
let page = 0
async function turn() {
  await fetch('/hit?' + ++page)
  const html = '<tr><td>item ' + page + '<tr><td>item ' + (page + 1)
  %s
}
turn()</script>`

const threePages = "table (6 rows)\nItem\nitem 1\nitem 2\nitem 2\nitem 3\nitem 3\nitem 4"

func TestTurningPagesLosesAndRepeatsNoRow(t *testing.T) {
	for name, each := range map[string]struct{ draw, head, ending string }{
		"disabled": {`rows.innerHTML = html; pager.innerHTML = '<button onclick=turn() ' + (page == 3 ? 'disabled' : '') + '>Next</button>'`, `button "Next"`, `"Next" is disabled`},
		"greyed":   {`rows.innerHTML = html; pager.innerHTML = '<a href=# onclick=turn() class=' + (page == 3 ? 'is-disabled' : 'on') + '>Next</a>'`, `link "Next"`, `"Next" is disabled`},
		"unnamed":  {`rows.innerHTML = html; pager.innerHTML = page < 3 ? '<button onclick=turn() style="padding:9px"></button>' : ''`, `button`, "the page has no"},
		"more":     {`rows.innerHTML += html; pager.innerHTML = page < 3 ? '<button onclick=turn()>' + (3 - page) + ' more</button>' : ''`, `button "2 more"`, "the page has no"},
		"endless":  {`if (page <= 3) rows.innerHTML = html; pager.innerHTML = '<button onclick=turn()>Next</button>'`, `button "Next"`, "the control led to nothing new"},
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t, fmt.Sprintf(pagedList, each.draw))
			b.act(`{"do":"wait","text":"item 1"}`)
			summary, table, _ := strings.Cut(b.read(model.ReadArgs{Mode: "table", Next: b.ref(each.head)}), "\n")
			b.has(summary, "6 rows from 3 pages; "+each.ending)
			b.equal(table, threePages)
		})
	}
}

func TestTurningPagesByNavigationIntoAFile(t *testing.T) {
	b := open(t, "")
	b.mux.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		pager := fmt.Sprintf(`<a href="?page=%d">Next</a>`, page+1)
		if page == 4 {
			pager = ""
		}
		fmt.Fprintf(w, "<!doctype html>%[1]s<table><tr><th>N<tr><td>%[2]da<tr><td>%[2]db<tfoot><tr><td>end</table>%[1]s", pager, page)
	})
	b.visit(b.server.URL + "/list?page=1")
	b.has(b.read(model.ReadArgs{Mode: "table", Next: "Next", MaxPages: 2}), "4 rows from 2 pages; stopped at the limit, and more follow")
	reply := b.read(model.ReadArgs{Mode: "table", Next: "Next", SaveAs: "all.csv"})
	b.has(reply, "all.csv", "6 rows from 3 pages", "2a")
	b.lacks(reply, "4b")
	b.equal(b.saved("all.csv"), "\uFEFFN\r\n2a\r\n2b\r\n3a\r\n3b\r\n4a\r\n4b\r\nend\r\n")
}

func TestASlowPageIsWaitedFor(t *testing.T) {
	b := open(t, "")
	b.mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(settleLimit + turnPatience) })
	b.show(`<table id=list><tr><td>first</table><button onclick="list.innerHTML = '<tr><td>Loading…'
		fetch('/slow').then(() => { list.innerHTML = '<tr><td>second'; this.remove() })">Next</button>`)
	b.has(b.read(model.ReadArgs{Mode: "table", Next: "Next"}), "2 rows from 2 pages", "first\nsecond")
}

func TestPagesReadBeforeAFailureAreKept(t *testing.T) {
	b := open(t, fmt.Sprintf(pagedList, `rows.innerHTML = html; pager.innerHTML = '<button onclick=turn()>Next</button>'`))
	b.act(`{"do":"wait","text":"item 1"}`)
	b.approve = func(model.Step, Target) (bool, error) {
		if b.requested() == "1 2" {
			return false, model.Fail(model.Paused, "Paused.")
		}
		return false, nil
	}
	result, err := b.Read(b.ctx, b, model.ReadArgs{Mode: "table", Next: "Next"})
	b.has(fmt.Sprint(err, result.Body), "PAUSED", "4 rows from 2 pages; more may follow", "item 3")
}

func TestFreshRows(t *testing.T) {
	for _, each := range []struct {
		before, now, fresh string
		first              bool
	}{
		{"a b", "c d", "c d", false},
		{"a b", "b c", "b c", false},
		{"a b", "a b a c", "a c", false},
		{"c d", "a b c d", "a b", true},
		{"a b c d", "c d e f", "e f", false},
		{"top 2of9 a x b x end", "top 3of9 a x b x c x end", "3of9 c x", false},
		{"top a x end", "top b x end", "top b x end", false},
	} {
		fresh, first := freshRows(strings.Fields(each.before), strings.Fields(each.now))
		if strings.Join(fresh, " ") != each.fresh || first != each.first {
			t.Errorf("%+v: got %q, %v", each, fresh, first)
		}
	}
}
