package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestFolders(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads, w := d.grantedRoads(), d.web
	agent, exchange, outside := roads[0], d.Home.Exchange(), filepath.Join(d.Dir, "documents")
	diary := filepath.Join(outside, "diary.txt")
	for _, file := range []string{diary, filepath.Join(outside, "photo.txt"), filepath.Join(exchange, "offer.txt")} {
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte("text of "+filepath.Base(file)), 0o600))
	}
	must(t, os.Symlink(outside, filepath.Join(exchange, "link")))
	invoice := w.serve("shop.test", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Disposition", `attachment; filename="invoice.txt"`)
		fmt.Fprint(out, "12 euros")
	})
	page := w.page("shop.test", `<input type=file aria-label=File><a href="%s">Invoice</a>`, invoice)
	upload := func(file string) model.Step { return model.Step{Do: "upload", Name: "File", Files: []string{file}} }
	download := func(as string) model.Step { return model.Step{Do: "click", Name: "Invoice", SaveAs: as} }
	const chosen = `document.querySelector("input").files[0]?.text() ?? "none"`
	elsewhere := func(name string) []string {
		return []string{filepath.Join(outside, name), "../../documents/" + name, "link/" + name}
	}

	d.run("an upload from elsewhere asks about the real file", func(t *testing.T) {
		for _, r := range roads {
			tab := r.tabAt(page)
			input := gjson.Get(r.cdp(tab, "Runtime.evaluate", apptest.Args{"expression": `document.querySelector("input")`}).succeeds().Body,
				"facts.ticket.result.facts.command.result.result.objectId").Str
			raw := func(name string) *attempt {
				return r.cdp(tab, "DOM.setFileInputFiles", apptest.Args{"objectId": input, "files": []string{name}})
			}
			for _, name := range elsewhere("diary.txt") {
				act := r.act(tab, upload(name))
				question := act.asks(control.AskFile)
				wantIn(t, question.Detail, diary)
				d.answer(question, control.Deny)
				act.fails(model.Denied)
				raw(name).answered(control.AskFile, control.Deny).fails(model.Denied)
			}
			allFail(model.FileNotAllowed, "token", r.act(tab, upload("../config.toml")), raw("../config.toml"))
			r.eval(tab, chosen).succeeds("none")
			r.act(tab, upload("offer.txt")).succeeds()
			r.eval(tab, chosen).succeeds("text of offer.txt")
		}
	})

	d.run("a file that the person allows or chooses opens no other", func(*testing.T) {
		tab := agent.tabAt(page)
		choose := agent.try("browser_user", model.UserArgs{Action: "file"})
		byPerson(d, control.Confirm, control.Answer{Ref: choose.asks(control.AskChoose).Ref, Choice: control.Done, Text: filepath.Join(outside, "photo.txt")})
		choose.succeeds("photo.txt")
		agent.act(tab, upload(filepath.Join(outside, "photo.txt"))).succeeds()
		agent.act(tab, upload(diary)).answered(control.AskFile, control.Once).succeeds()
		agent.eval(tab, chosen).succeeds("text of diary.txt")
	})

	d.run("nothing is written elsewhere, and nothing done first", func(t *testing.T) {
		for i, name := range append(elsewhere("new.txt"), "../new.txt") {
			r := roads[i%len(roads)]
			tab := r.tabAt(page)
			allFail(model.FileNotAllowed, "saved", r.act(tab, download(name)),
				r.try("browser_read", model.ReadArgs{Tab: tab, SaveAs: name}),
				r.try("browser_screenshot", model.ScreenshotArgs{Tab: tab, SaveAs: name}),
				r.try("browser_evaluate", model.EvaluateArgs{Tab: tab, Script: reports(invoice), SaveAs: name}),
				r.try("browser_record", apptest.Args{"action": "pdf", "tab": tab, "save_as": name}))
			r.cdp(tab, "Page.setDownloadBehavior", apptest.Args{"behavior": "allow", "downloadPath": outside}).fails(model.CDPMethodUnsupported)
		}
		w.wantRequests(t, invoice, 0)
		if files, _ := os.ReadDir(outside); len(files) != 2 {
			t.Errorf("the person's folder now holds %v", files)
		}
	})

	d.run("downloads move to an open folder and overwrite nothing", func(t *testing.T) {
		tab := agent.tabAt(page)
		agent.act(tab, download("offer.txt")).succeeds("offer (2).txt")
		byPerson(d, control.AddFolder, control.Name{Name: outside})
		agent.act(tab, download(outside+"/")).succeeds()
		for file, want := range map[string]string{
			filepath.Join(exchange, "offer.txt"): "text of offer.txt", filepath.Join(exchange, "offer (2).txt"): "12 euros", filepath.Join(outside, "invoice.txt"): "12 euros",
		} {
			if got, err := os.ReadFile(file); string(got) != want {
				t.Errorf("%s holds %q, %v", file, got, err)
			}
		}
		byPerson(d, control.RemoveFolder, control.Name{Name: outside})
		agent.act(tab, download(outside+"/")).fails(model.FileNotAllowed)
	})
}
