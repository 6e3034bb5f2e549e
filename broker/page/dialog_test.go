package page

import (
	"testing"

	"tabwarden/broker/model"
)

func TestADialogNeverHangsACall(t *testing.T) {
	b := open(t, `<button onclick="this.after('answer ' + confirm('Sure?\n! x'))">Ask</button><button onclick="setTimeout(() => this.after('name ' + prompt('Name', 'anon')), 50)">Later</button>
<input aria-label=Noisy oninput="alert('typed')">`)
	b.equal(b.act(`{"do":"click","ref":"1"}`), "done")
	b.has(b.takeNews(), `a confirm dialog "Sure? ! x" is open`)
	_, err := b.Read(b.ctx, b, model.ReadArgs{})
	if !model.HasCode(err, model.DialogOpen) {
		t.Errorf("reading gave %v", err)
	}
	b.fails(model.DialogOpen, `{"do":"click","ref":"1"}`)
	b.has(b.act(`{"do":"dialog","accept":false}`), "+ answer false")
	b.equal(b.takeNews(), "")
	b.fails(model.NoDialog, `{"do":"dialog","accept":true,"timeout_ms":0}`)

	b.has(b.act(`{"do":"click","ref":"2"}, {"do":"dialog","accept":true,"text":"Ada"}`), "+ name Ada")
	b.has(b.fails(model.DialogOpen, `{"do":"fill","ref":"3","text":"x"}, {"do":"click","ref":"1"}`), "step 1 ran; step 2 did not run")
	b.has(b.act(`{"do":"dialog","accept":true}`), `= "x"`)
}

func TestLeavingAPageThatObjects(t *testing.T) {
	b := open(t, `<a href=/away>Away</a><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	b.serve("/away", `Left<script>alert('Welcome')</script>`)
	b.has(b.act(`{"do":"click","ref":"1"}, {"do":"dialog","accept":false}`), "nothing changed")
	b.visitFails(model.DialogOpen, b.server.URL+"/away")
	b.act(`{"do":"dialog","accept":true}`)
	b.has(b.takeNews(), `"Welcome"`)
	b.has(b.act(`{"do":"dialog","accept":true}`), "Left")
}
