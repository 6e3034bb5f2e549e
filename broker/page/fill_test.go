package page

import (
	"testing"

	"tabwarden/broker/model"
)

func TestFillReplacesTheValueOfEveryKindOfField(t *testing.T) {
	b := open(t, `<form id=f><input name=text value=old><input name=clear value=old><input name=number type=number value=1><input name=date type=date>
<input name=time type=time><input name=color type=color><input name=range type=range><textarea name=area>old</textarea>
<select name=select><option>a<option>b</select><input name=children><span style="position:relative"><input name=floating><i style="position:absolute;inset:0">Hint</i></span></form>
<script>const told = new Set(); oninput = (e) => told.add(e.target.name)</script>`)
	b.act(`{"do":"fill","ref":"1","text":"中文 👩‍👩‍👧 שלום"}, {"do":"fill","ref":"2","text":""}, {"do":"fill","ref":"3","text":"-2.5"}, {"do":"fill","ref":"4","text":"2031-02-03"},
		{"do":"fill","ref":"5","text":"09:30"}, {"do":"fill","ref":"6","text":"#AA00FF"}, {"do":"fill","ref":"7","text":"70"}, {"do":"fill","ref":"8","text":"a\r\n\nb"},
		{"do":"fill","ref":"9","text":"b"}, {"do":"fill","ref":"10","text":" x "}, {"do":"fill","ref":"11","text":"y"}`)
	b.is("[...new FormData(f).values()]", `["中文 👩‍👩‍👧 שלום","","-2.5","2031-02-03","09:30","#aa00ff","70","a\n\nb","b"," x ","y"]`)
	b.is("told.size", "11")
}

func TestFillRefusesWhatAFieldCannotTakeAndLosesNothing(t *testing.T) {
	b := open(t, `<form id=f><input name=a maxlength=3 value=old><input name=b readonly value=old><input name=c disabled><input name=d type=number value=1>
<input name=e type=date value=2030-01-01><input name=g type=range step=10><button>Go</button></form>`)
	for step, code := range map[string]model.Code{
		`"ref":"1","text":"long"`: model.InvalidArgument, `"ref":"1","text":"a\nb"`: model.InvalidArgument, `"ref":"2","text":"x"`: model.NotEditable,
		`"ref":"3","text":"x"`: model.NotEnabled, `"ref":"4","text":"many"`: model.InvalidArgument, `"ref":"5","text":"3/2/2031"`: model.InvalidArgument,
		`"ref":"6","text":"33"`: model.InvalidArgument, `"ref":"7","text":"x"`: model.WrongElement,
	} {
		b.fails(code, `{"do":"fill",%s,"timeout_ms":0}`, step)
	}
	b.is("[...new FormData(f).values()]", `["old","old","1","2030-01-01","50"]`)
}

func TestFillReadsTheValueBack(t *testing.T) {
	b := open(t, `<input aria-label=Phone oninput="value = value.replace(/\D/g, '').replace(/(...)(...)(.*)/, '($1) $2-$3')">
<input aria-label=Digits oninput="value = value.replace(/\D/g, '')"><input aria-label=Frozen value=old oninput="value = 'old'">
<input aria-label=Undone oninput="setTimeout(() => { value = ''; this.after('Rejected') }, 30)">
<input aria-label=Keyed onbeforeinput="return false" onkeydown="if (event.key.length === 1) value += event.key">`)
	b.has(b.act(`{"do":"fill","name":"Phone","text":"5550100123"}`), `holds "(555) 010-0123"`)
	b.has(b.fails(model.NotApplied, `{"do":"fill","name":"Digits","text":"12.5"}`), `holds "125"`)
	b.has(b.fails(model.NotApplied, `{"do":"fill","name":"Frozen","text":"new"}`), `holds "old"`)
	b.has(b.fails(model.NotApplied, `{"do":"fill","name":"Undone","text":"new"}`), "is empty", "step 1 failed")
	b.has(b.act(`{"do":"fill","name":"Keyed","text":"abc"}`), `= "abc"`)
}

func TestTextNeverLandsInAnotherField(t *testing.T) {
	b := open(t, `<input id=mail aria-label=Email value=me><input aria-label=Password type=password onfocus="mail.focus()">
<input aria-label=Sly onfocus="queueMicrotask(() => mail.focus())"><input aria-label=Jumpy oninput="value.length > 1 && mail.focus()">`)
	b.fails(model.NotEditable, `{"do":"fill","name":"Password","text":"secret","timeout_ms":0}`)
	if _, err := b.try(`{"do":"fill","name":"Sly","text":"secret","timeout_ms":0}`); err == nil {
		t.Error("a field that gives the focus away was filled")
	}
	b.fails(model.NotEditable, `{"do":"type","text":"secret","timeout_ms":0,"name":"Password"}`)
	b.has(b.fails(model.NotApplied, `{"do":"type","name":"Jumpy","text":"secret"}`), "held back")
	b.is("mail.value", `"me"`)
	b.eval("document.activeElement.blur()")
	b.fails(model.NotEditable, `{"do":"type","text":"secret","timeout_ms":0}`)
	b.eval("void addEventListener('keydown', (e) => document.body.append(e.key))")
	b.has(b.act(`{"do":"type","text":"scan"}`), "+ scan")
}

func TestAFieldThatThePageClearsOrRedrawsIsFilledOnce(t *testing.T) {
	b := open(t, `<input aria-label=Code oninput="fetch('/hit?' + value); value = ''"><input aria-label=Shy readonly onfocus="readOnly = false">
<p><input aria-label=Redrawn oninput="parentNode.innerHTML = '<input aria-label=Redrawn>'"></p><input aria-label=Plain oninput="value = value.replace(/\W/g, '')">`)
	b.fails(model.NotApplied, `{"do":"fill","name":"Code","text":"123"}`)
	b.equal(b.requested(), "123")
	b.act(`{"do":"fill","name":"Shy","text":"x"}`)
	b.fails(model.NotApplied, `{"do":"fill","name":"Redrawn","text":"x"}`)
	b.fails(model.NotApplied, `{"do":"fill","name":"Plain","text":"O'Brien"}`)
}

func TestEditors(t *testing.T) {
	b := open(t, `<div id=plain contenteditable aria-label=Plain><p>old <b>text</b></p></div>
<div id=strict contenteditable aria-label=Strict style="white-space:pre-wrap">old</div><div contenteditable aria-label=Deaf onbeforeinput="return false">old</div>
<iframe srcdoc="<body contenteditable aria-label=Framed>old"></iframe>
<script>let state; strict.onbeforeinput = (e) => { e.preventDefault(); state = e.data; setTimeout(() => strict.textContent = state, 20) }</script>`)
	b.act(`{"do":"fill","name":"Plain","text":"第一行\n第二行"}, {"do":"fill","name":"Strict","text":"第一行\n第二行"}, {"do":"fill","name":"Framed","text":"new"}`)
	b.is(`[plain.innerText.replace(/\n+/g, '\n'), state, frames[0].document.body.innerText]`, `["第一行\n第二行","第一行\n第二行","new"]`)
	b.fails(model.NotApplied, `{"do":"fill","name":"Deaf","text":"new"}`)
	b.act(`{"do":"fill","name":"Plain","text":""}`)
	b.is("plain.textContent", `""`)
}

func TestTypingAndKeys(t *testing.T) {
	b := open(t, `<form onsubmit="this.after('sent ' + q.value); return false"><input id=q aria-label=Query value=a></form>
<p id=boxes oninput="event.target.nextElementSibling?.focus()"><input maxlength=1 aria-label=First><input maxlength=1><input maxlength=1></p>
<input aria-label=Full maxlength=2><script>const keys = []; q.onkeydown = (e) => keys.push([e.key, e.code, e.keyCode, +e.shiftKey, +e.ctrlKey].join())</script>`)
	b.has(b.act(`{"do":"type","name":"Query","text":"B?é😀"}, {"do":"press","key":"Enter"}`), "sent aB?é😀")
	b.has(b.act(`{"do":"press","key":"ctrl+A"}, {"do":"press","key":"Shift+z"}, {"do":"press","key":"+"}`), `= "Z+"`)
	b.is("[...keys.slice(0, 2), keys[4], keys[6]]", `["B,KeyB,66,1,0","?,Slash,191,1,0","Enter,Enter,13,0,0","a,KeyA,65,0,1"]`)
	b.act(`{"do":"type","name":"First","text":"123"}`)
	b.is("[...boxes.children].map((box) => box.value)", `["1","2","3"]`)
	b.has(b.fails(model.NotApplied, `{"do":"type","name":"Full","text":"abc"}`), `holds "ab"`)
	b.act(`{"do":"press","key":"Shift+Tab"}`)
	b.is("document.activeElement === boxes.lastChild", "true")
}

func TestSelecting(t *testing.T) {
	b := open(t, `<select id=one aria-label=One onchange="this.after('now ' + value)"><option>A<option value=b>Bee<option disabled>C</select>
<select id=many aria-label=Many multiple><option selected>X<option>Y<option>Z</select><select aria-label=Fixed onchange="selectedIndex=0"><option>P<option>Q</select>
<div id=custom role=combobox aria-label=Fruit aria-expanded=false tabindex=0 onclick="setTimeout(() => list.hidden = false, 30)">None</div>
<ul id=list role=listbox hidden onclick="if (event.target.textContent !== 'Dud') custom.textContent = event.target.textContent; hidden = true"><li role=option>Apple<li role=option>Dud</ul>
<input id=city role=combobox aria-label=City oninput="hits.innerHTML = '<p role=option>' + value + '</p>'"><div id=hits onclick="innerHTML = ''; this.after('picked')"></div>`)
	b.has(b.act(`{"do":"select","name":"One","text":"Bee"}, {"do":"select","name":"Many","values":["Y","z"]}`), "now b", `= "Y, Z"`)
	b.has(b.fails(model.OptionNotFound, `{"do":"select","name":"One","text":"D","timeout_ms":0}`), "[A, Bee]")
	b.fails(model.NotEnabled, `{"do":"select","name":"One","text":"C","timeout_ms":0}`)
	b.fails(model.NotApplied, `{"do":"select","name":"Fixed","text":"Q"}`)
	b.has(b.act(`{"do":"select","name":"Fruit","text":"Apple"}`), `= "Apple"`)
	b.fails(model.NotApplied, `{"do":"select","name":"Fruit","text":"Dud"}`)
	b.has(b.act(`{"do":"select","name":"City","text":"Lisbon"}`), "picked")
}

func TestAFrameInDesignModeIsFilled(t *testing.T) {
	b := open(t, "")
	b.serve("/editor", `<body aria-label=Letter><p>Old</p><script>document.designMode = 'on'</script>`)
	b.show(`<iframe src="/editor"></iframe>`)
	b.act(`{"do":"fill","ref":%q,"text":"Dear Ana"}`, b.ref(`textbox "Letter"`))
	b.is("frames[0].document.body.innerText.trim()", `"Dear Ana"`)
}
