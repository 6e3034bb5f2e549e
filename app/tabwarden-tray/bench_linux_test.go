package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwarden/app/apptest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func withProfiles(d *desk, count int) *client.Client {
	broker := d.Client(d.t)
	for i := range count {
		_, err := client.Do(d.t.Context(), broker, control.CreateProfile, control.NewProfile{Name: fmt.Sprintf("shop-%03d", i)})
		must(d.t, err)
	}
	return broker
}

// BenchmarkIdleTray measures the tray's process with its window closed and a browser connected,
// after an agent has worked. Each turn is 20 seconds of doing nothing.
func BenchmarkIdleTray(b *testing.B) {
	d := newDesk(b)
	d.startTray("--background")
	agent := d.Agent(b, "codex")
	waiting := agent.Pending("browser_open", model.OpenArgs{URL: apptest.Page(b, "<button>Go</button>"), Profile: d.startOwnBrowser()})
	d.answer(3, 3)
	tab := agent.Call("browser_wait", waiting).Tab.Ref
	agent.Act(tab, model.Step{Do: "click", Name: "Go"})
	agent.Call("browser_screenshot", model.ScreenshotArgs{Tab: tab})
	process := fmt.Sprint("/proc/", d.Client(b).Runtime().ProcessID)
	time.Sleep(30 * time.Second) // by when it counts the work as over, and has tidied up
	before := processorTime(b, process)
	for b.Loop() {
		time.Sleep(20 * time.Second)
	}
	b.ReportMetric(100*float64(processorTime(b, process)-before)/float64(b.Elapsed()), "%core")
	status, err := os.ReadFile(process + "/status")
	must(b, err)
	for field, unit := range map[string]string{"VmRSS:": "MB-resident", "RssAnon:": "MB-private"} {
		var kilobytes float64
		_, rest, _ := strings.Cut(string(status), field)
		_, err := fmt.Sscan(rest, &kilobytes)
		must(b, err)
		b.ReportMetric(kilobytes/1024, unit)
	}
}

func processorTime(b *testing.B, process string) (total time.Duration) {
	threads, err := filepath.Glob(process + "/task/*/schedstat")
	must(b, err)
	for _, thread := range threads {
		var spent time.Duration
		text, _ := os.ReadFile(thread) // a thread may have just ended
		_, _ = fmt.Sscan(string(text), &spent)
		total += spent
	}
	return total
}

// BenchmarkChangeAmong500Profiles times a pause of one profile from the request until the pixels of
// its row have changed on the screen. The time includes one look at the screen.
func BenchmarkChangeAmong500Profiles(b *testing.B) {
	d := newDesk(b)
	d.startTray()
	broker := withProfiles(d, 500)
	w := d.window(mainTitle)
	d.output("xdotool", "windowactivate", "--sync", w.id, "key", "ctrl+2", "sleep", 2)
	stateOfFirstRow := area{x: w.x + 600, y: w.y + 140, width: 140, height: 20}
	look := func() string {
		return d.output("import", "-silent", "-window", "root", "-crop", stateOfFirstRow.geometry(), "rgb:-")
	}
	for b.Loop() {
		b.StopTimer()
		before := look()
		b.StartTimer()
		_, err := client.Do(b.Context(), broker, control.Pause, control.Scope{Profile: "shop-000"})
		must(b, err)
		for deadline := time.Now().Add(time.Minute); look() == before; {
			if time.Now().After(deadline) {
				b.Fatal("the row did not change")
			}
		}
		b.StopTimer()
		d.click(w.x+935, w.y+152) // Resume, since only the person lifts a pause
		d.output("xdotool", "mousemove", 0, 0, "sleep", 0.5)
		b.StartTimer()
	}
}
