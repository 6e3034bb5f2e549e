package page

import (
	"testing"

	"tabwarden/broker/model"
)

func TestSelectDrivesTheWidgetThatHidesANativeList(t *testing.T) {
	for widget, choice := range map[string]string{"choices": "[data-item]", "select2": ".select2-selection__rendered", "tom": ".item"} {
		t.Run(widget, func(t *testing.T) {
			b := openKit(t, "mirrors")
			shown := func(id string) string {
				return b.eval(`[...document.querySelector('div:has(> label):has(#` + id + `)').querySelectorAll('` + choice + `')].map((each) => each.textContent).join()`)
			}
			b.act(`{"do":"select","selector":"#%s","text":"b"}`, widget)
			b.has(shown(widget), "Banana")
			b.act(`{"do":"select","name":%[1]q,"text":"Cherry"},{"do":"select","selector":"#%[1]s","text":"Cherry"}`, widget)
			b.has(shown(widget), "Cherry")
			b.act(`{"do":"select","selector":"#%s-many","values":["Apple","Cherry"]}`, widget)
			b.has(shown(widget+"-many"), "Apple", "Cherry")
			b.is(`['', '-many'].flatMap((end) => new FormData(document.forms[0]).getAll('`+widget+`' + end))`, `["c","a","c"]`)
			b.has(b.fails(model.WrongElement, `{"do":"select","selector":"#%s-many","values":["Cherry"]}`, widget), `holds "Apple" too`)
		})
	}
}

func TestSelectTakesNoHighlightForAChoice(t *testing.T) {
	b := openKit(t, "mirrors")
	b.act(`{"do":"select","selector":"[role=combobox]:has(#choices-many)","values":["Apple"]}`)
	b.is(`new FormData(document.forms[0]).getAll('choices-many')`, `["a"]`)
}

func TestSelectDoesNotSetAListThatNobodySees(t *testing.T) {
	b := open(t, `<p><select id=gone style="width:1px; height:1px; padding:0; border:0"><option>S<option>L</select><button onclick="fetch('/hit?buy')">Buy</button>
		<p><span>S</span><select id=stuck style="opacity:0"><option>S<option>L</select>
		<p><span>S</span><select id=kept style="opacity:0" onchange="previousSibling.textContent = value"><option>S<option>L</select>`)
	b.fails(model.NotVisible, `{"do":"select","selector":"#gone","text":"L","timeout_ms":0}`)
	b.has(b.fails(model.NotApplied, `{"do":"select","selector":"#stuck","text":"L"}`), `still shows "S"`)
	b.act(`{"do":"select","selector":"#kept","text":"L"}`)
	b.equal(b.requested(), "")
}

func TestSelectGoesThroughTheDialogOfAList(t *testing.T) {
	b := openKit(t, "ionic")
	for _, step := range []string{
		`"name":"Fruit, Apple","text":"Banana"`, `"name":"Basket","values":["Apple","Cherry"]`, `"name":"Snack","text":"Cherry"`, `"name":"Juice","text":"Apple"`,
	} {
		b.act(`{"do":"select",%s,"timeout_ms":30000}`, step)
	}
	b.is("[fruit.value, basket.value, snack.value, juice.value]", `["Banana",["Apple","Cherry"],"Cherry","Apple"]`)
}

func TestSelectSaysWhatADialogStillWaitsFor(t *testing.T) {
	b := open(t, `<label><input type=radio>Large</label><button onclick="box.show()">Size</button>
		<dialog id=box><label><input type=radio>Large</label><button>Weiter</button></dialog>`)
	b.has(b.fails(model.NotApplied, `{"do":"select","name":"Size","text":"Large"}`), "only marked", `button "Weiter"`)
	b.is("[...document.querySelectorAll('input')].map((radio) => radio.checked)", "[false,true]")
}

func TestSelectPressesTheApplyButtonOfAPanel(t *testing.T) {
	b := open(t, `<button id=size onclick="panel.hidden = false">Size</button><button onclick="fetch('/hit?other')">OK</button>
		<div id=panel hidden><p role=option onclick="ariaSelected = true">Large</p>
		<button onclick="size.textContent = 'Size: Large'; panel.hidden = true">Apply</button></div>`)
	b.has(b.act(`{"do":"select","name":"Size","text":"Large"}`), "Size: Large")
	b.equal(b.requested(), "")
}

func TestSelectFailsIfTheListClosesWithoutTheOption(t *testing.T) {
	b := open(t, `<div><button id=size onclick="list.hidden = false; ariaLabel = 'Close sizes'">Size 23</button></div>
		<div id=list hidden onclick="hidden = true; size.ariaLabel = null"><p role=option>Size 2</div>`)
	b.has(b.fails(model.NotApplied, `{"do":"select","name":"Size 23","text":"Size 2"}`), "does not show")
}

func TestSelectFailsIfAComboboxOnlyHighlightsTheOption(t *testing.T) {
	b := open(t, `<input role=combobox aria-label=Size aria-controls=list onclick="document.all.list.hidden = false">
		<div id=list role=listbox hidden><p role=option onmouseover="ariaSelected = true">Large</div>`)
	b.fails(model.NotApplied, `{"do":"select","name":"Size","text":"Large"}`)
}

func TestSelectLeavesALockedListAlone(t *testing.T) {
	b := open(t, "")
	for _, lock := range []string{"inert", "aria-readonly=true", "style=pointer-events:none"} {
		b.show(`<select ` + lock + `><option>S<option>L</select>`)
		b.fails(model.NotEditable, `{"do":"select","selector":"select","text":"L","timeout_ms":0}`)
	}
}

func TestSelectTakesOnlyWhatAFieldSuggests(t *testing.T) {
	b := open(t, `<input id=city aria-label=City list=cities><datalist id=cities><option>Lima<option>Lisbon</datalist>`)
	b.has(b.fails(model.OptionNotFound, `{"do":"select","name":"City","text":"Oslo","timeout_ms":0}`), "Lima, Lisbon")
	b.is("city.value", `""`)
	b.act(`{"do":"select","name":"City","text":"Lisbon"}`)
	b.is("city.value", `"Lisbon"`)
}
