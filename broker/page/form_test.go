package page

import (
	"fmt"
	"net/http"
	"testing"
)

const signUp = `<title>Sign up</title><main><h1>Sign up</h1><form method=post action=/submit>
<p><label for=first>First name</label> <input id=first name=first></p>
<p><label>Email <input type=email name=email value=old@example.test></label></p>
<p><label for=password>Password</label> <input id=password name=password type=password></p>
<p><label for=about>About you</label> <textarea id=about name=about></textarea></p>
<p><label for=country>Country</label> <select id=country name=country><option>Canada<option value=pt>Portugal</select></p>
<p><label for=terms>Accept terms</label> <input type=checkbox id=terms name=terms></p>
<button>Create account</button></form></main>`

func TestAFormIsFilledAndSubmittedInOneCall(t *testing.T) {
	b := open(t, signUp)
	b.equal(b.opened, `heading "Sign up"
textbox "First name" @1
textbox "Email" @2 = "old@example.test"
textbox "Password" @3
textbox "About you" @4
combobox "Country" @5 = "Canada" [Canada, Portugal]
checkbox "Accept terms" @6
button "Create account" @7`)
	b.mux.HandleFunc("POST /submit", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		fmt.Fprintf(w, "<!doctype html><h1>Account created</h1>%s", r.PostForm.Encode())
	})
	b.equal(b.act(`{"do":"fill","ref":"@1","text":"O'Núñez"}, {"do":"fill","ref":"2","text":"new@example.test"},
		{"do":"fill","name":"Password","text":"a b"}, {"do":"fill","selector":"#about","text":"one\ntwo"},
		{"do":"select","ref":"@5","text":"Portugal"}, {"do":"check","ref":"@6"}, {"do":"click","ref":"@7"}`), `done
heading "Account created"
about=one%0D%0Atwo&country=pt&email=new%40example.test&first=O%27N%C3%BA%C3%B1ez&password=a+b&terms=on`)
}

func TestFramesAreMergedAndClickable(t *testing.T) {
	b := open(t, "")
	b.serve("/inner", `<p>Inner text</p><button onclick="this.after('inner clicked')">Inner</button>`)
	b.serve("/outer", `<div style="height:900px"></div><input aria-label=Outer><iframe src="http://inner.test:{port}/inner" style="margin:40px;border:9px solid;padding:7px"></iframe>`)
	b.equal(b.show(`<iframe title=Near srcdoc="<button onclick=&quot;this.after('near clicked')&quot;>Near</button><p id=p>Heard</p><script>p.addEventListener('click', () => {})</script>"></iframe><div style="height:2000px"></div>
		<iframe title=Far src="http://outer.test:{port}/outer" width=500 height=400 style="transform:scale(.7)"></iframe>`), `iframe "Near"
  button "Near" @1
  clickable "Heard" @2
iframe "Far"
  textbox "Outer" @3
  iframe
    Inner text
    button "Inner" @4`)
	b.has(b.act(`{"do":"click","ref":"@4"}`), "inner clicked")
	b.has(b.act(`{"do":"click","ref":"@1"}`), "near clicked")
	b.has(b.act(`{"do":"fill","name":"Outer","text":"x"}, {"do":"type","text":"yz"}`), `textbox "Outer" @3 = "xyz"`)
}
