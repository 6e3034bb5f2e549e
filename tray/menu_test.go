package tray

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/window"
	"tabwarden/tray/words"
)

// paperItem is a line of a menu that exists only in the test.
type paperItem struct {
	label  string
	writes int
}

func (i *paperItem) show(e entry)            { i.label, i.writes = e.label, i.writes+1 }
func (i *paperItem) hide()                   { i.label = "" }
func (i *paperItem) addChild() item          { return &paperItem{} }
func (i *paperItem) clicks() <-chan struct{} { return noClicks }

var noClicks = func() chan struct{} { c := make(chan struct{}); close(c); return c }()

func paperPool(size int) *pool {
	return newPool(&sync.Mutex{}, size, func() item { return &paperItem{} })
}

func (p *pool) labels() (labels []string) {
	for _, l := range p.lines {
		labels = append(labels, l.item.(*paperItem).label)
	}
	return labels
}

func TestAnEntryKeepsItsLineAndIsWrittenOnce(t *testing.T) {
	p := paperPool(3)
	p.draw("", []entry{{label: "a"}, {label: "b"}, {label: "c"}})
	p.draw("", []entry{{label: "b"}, {label: "c"}})
	p.draw("", []entry{{label: "b"}, {label: "c"}, {label: "d"}})
	if got := p.labels(); !slices.Equal(got, []string{"d", "b", "c"}) {
		t.Errorf("the lines are %q", got)
	}
	if writes := p.lines[1].item.(*paperItem).writes; writes != 1 {
		t.Errorf("an unchanged line was written %d times", writes)
	}
}

func TestAClickMeantForAnEarlierRequestAnswersNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allowed []string
		request := func(ref string) []entry {
			return []entry{{key: ref, label: "An agent asks", children: []entry{{label: "Allow", run: func() { allowed = append(allowed, ref) }}}}}
		}
		p := paperPool(1)
		p.draw("", request("first"))
		time.Sleep(time.Minute)
		p.draw("", request("second"))
		answers := p.lines[0].submenu
		answers.click(answers.lines[0])
		time.Sleep(window.SettleTime)
		answers.click(answers.lines[0])
		synctest.Wait()
		if !slices.Equal(allowed, []string{"second"}) {
			t.Errorf("two clicks, of which the first came too early, allowed %q", allowed)
		}
	})
}

func TestTheMenuStaysShortAndShowsBusyProfilesFirst(t *testing.T) {
	words.SetLanguage("en")
	var state control.State
	for i := range 500 {
		state.Profiles = append(state.Profiles, control.Profile{
			Name: fmt.Sprint("shop-", i), Kind: model.AdsPower, State: []model.ProfileState{model.Stopped, model.Running}[i%2],
		})
		state.Confirmations = append(state.Confirmations, control.Confirmation{Ref: fmt.Sprint(i), Kind: control.AskGrant})
	}
	state.Profiles[499].Agents = []string{"codex"}
	e := (&tray{}).entries(state)
	if len(e.waiting) != maxWaiting || len(e.running) != maxRunning || len(e.open[0].children) != maxStopped+1 {
		t.Errorf("the menu has %d requests, %d running and %d stopped profiles", len(e.waiting), len(e.running), len(e.open[0].children))
	}
	if first, more := e.running[0].label, e.moreRunning[0].label; first != "shop-499 · Codex" || more != "238 more…" {
		t.Errorf("the running profiles go from %q to %q", first, more)
	}
}

func TestLabelsShowAmpersandsAndUnderscoresAsTheyAre(t *testing.T) {
	for system, want := range map[string]string{"windows": "R&&D_1", "linux": "R&D_1"} {
		if got := literalLabel(system, "R&D_1"); got != want {
			t.Errorf("on %s the label is %q, want %q", system, got, want)
		}
	}
}
