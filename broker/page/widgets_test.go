package page

import (
	"testing"

	"tabwarden/broker/model"
)

func TestAButtonIsHeldBackIfAFieldUndoesItsTextOnBlur(t *testing.T) {
	b := open(t, `<form onsubmit="fetch('/hit?' + qty.value); return false">
		<input id=qty aria-label=Quantity onchange="value = Math.min(value, 5)">
		<input aria-label=City onblur="value = ''"><input aria-label=Note>
		<div><input aria-label=Tags onblur="before(value); value = ''"></div>
		<input aria-label=Day onblur="value = '01/02/2030'">
		<button type=button onmousedown="qty.value++">More</button><button>Order</button></form>`)
	const order = `{"do":"click","name":"Order"}`
	b.has(b.fails(model.NotApplied, `{"do":"fill","name":"Quantity","text":"9"},{"do":"fill","name":"Note","text":"x"},`+order),
		`"Quantity" holds "5"`, `"Order" was not clicked`)
	b.act(`{"do":"fill","name":"City","text":"Lima"}`)
	b.has(b.fails(model.NotApplied, order), `"City" is empty`)
	b.act(order)
	b.act(`{"do":"fill","name":"Tags","text":"red"},{"do":"fill","name":"Day","text":"1/2/30"},
		{"do":"fill","name":"Quantity","text":"2"},{"do":"click","name":"More"},` + order)
	b.equal(b.requested(), "5 3")
}

func TestFillAcceptsACountryCodeOrAUnitThatAMaskAdds(t *testing.T) {
	b := open(t, `<input aria-label=Phone oninput="value = value.replace(/(...)(...)/, '+1 ($1) $2-')">
		<input aria-label=Weight oninput="value += ' kg'"><input aria-label=Stuck oninput="value = '+1 9' + value">`)
	b.has(b.act(`{"do":"fill","name":"Phone","text":"4155550134"},{"do":"fill","name":"Weight","text":"12"}`),
		`holds "+1 (415) 555-0134"`, `holds "12 kg"`)
	b.fails(model.NotApplied, `{"do":"fill","name":"Stuck","text":"4155550134"}`)
}

func TestFillMovesASliderThatThePageDraws(t *testing.T) {
	b := open(t, `<div role=slider aria-label=Tip tabindex=0 aria-valuenow=20 aria-valuemax=50
		onkeydown="ariaValueNow -= event.key == 'ArrowUp' ? -5 : 5">o</div>`)
	b.has(b.act(`{"do":"fill","name":"Tip","text":"35"}`), `= "35"`)
	b.has(b.act(`{"do":"fill","name":"Tip","text":"10"},{"do":"fill","name":"Tip","text":"10"}`), `= "10"`)
	b.has(b.fails(model.NotApplied, `{"do":"fill","name":"Tip","text":"12"}`), "stopped at 15")
	b.has(b.fails(model.InvalidArgument, `{"do":"fill","name":"Tip","text":"60"}`), "from 0 to 50")
}

func TestASwitchThatCancelsItsClickIsReadFromItsAria(t *testing.T) {
	b := open(t, `<input type=checkbox role=switch aria-checked=false aria-label=Live
		onclick="ariaChecked = ariaChecked == 'false'; return false">`)
	b.has(b.act(`{"do":"check","name":"Live"},{"do":"check","name":"Live"}`), "checked")
}

func TestSelectOpensAListUnderItsChoiceAndScrollsToTheOption(t *testing.T) {
	b := open(t, `<label for=field>Size</label>
		<div style="position:relative" onmousedown="list.hidden = false; draw()">
			<input id=field role=combobox aria-controls=list readonly>
			<span id=choice style="position:absolute; inset:0">Size 0</span>
		</div>
		<div id=list role=listbox hidden style="height:100px; overflow:hidden" onscroll="draw()"
			onclick="choice.textContent = event.target.textContent; hidden = true"><div id=rows style="height:800px; position:relative"></div></div>
		<script>function draw() {
			rows.innerHTML = [0, 1, 2, 3, 4].map((n) => n + Math.floor(list.scrollTop / 20))
				.map((n) => '<div role=option style="position:absolute; top:' + n * 20 + 'px">Size ' + n + '</div>').join('');
		}</script>`)
	b.act(`{"do":"select","name":"Size","text":"Size 23"}`)
	b.act(`{"do":"select","name":"Size","text":"Size 2"}`)
	b.is("choice.textContent", `"Size 2"`)
}

func TestAComponentMayTakeThePointerForItsControl(t *testing.T) {
	b := open(t, `<x-tab style="cursor:pointer" onclick="fetch('/hit?tab')"><template shadowrootmode=open>
		<button role=tab style="pointer-events:none">Second</button></template></x-tab>`)
	b.act(`{"do":"click","name":"Second"}`)
	b.equal(b.requested(), "tab")
}

func TestANameReachesTheFieldAfterALooseLabel(t *testing.T) {
	b := open(t, `<table><tr><td>First name<td><input id=first><tr><td>Country<td>Peru<tr><td>Town<td><input></table>`)
	b.act(`{"do":"fill","name":"First name","text":"Ana"}`)
	b.is("first.value", `"Ana"`)
	b.fails(model.WrongElement, `{"do":"fill","name":"Country","text":"Chile"}`)
}

func TestTheTreeShowsWhatWidgetsMeanAndNotHowTheyAreBuilt(t *testing.T) {
	b := open(t, `<ul id=list><li>Apple<li>Pear</ul>
		<div tabindex=0></div>
		<div style="cursor:pointer"><label onclick=""><i role=switch aria-label=Wifi></i> Wifi <span onclick="">●</span></label></div>
		<div style="cursor:pointer">Invoice 12 <button aria-label="Delete Invoice 12"></button></div>
		<p><s>$20</s> <span style="text-decoration:line-through">$15</span> $10</p>
		<a href=/cart><img width=9 height=9></a> | <a href=/help>Help</a>
		<script>list.onpointerdown = () => {}</script>`)
	b.has(b.opened, `clickable "Apple" @`, `clickable "Pear" @`, `clickable "Invoice 12`, "~~$20~~ ~~$15~~ $10", " to=/cart\nlink")
	b.lacks(b.opened, "clickable @", `clickable "Wifi`, `clickable "●`, "Apple Pear")
}

func TestTransparentControlsFarDownAPaneAreInTheTree(t *testing.T) {
	b := open(t, `<div style="height:200px; overflow:auto"><input type=checkbox aria-label=Last style="opacity:0; margin-top:3000px">
		<input aria-label=Trap style="position:absolute; left:-9999px; top:0"></div>`)
	b.lacks(b.opened, "Trap")
	b.has(b.act(`{"do":"check","ref":%q}`, b.ref(`checkbox "Last"`)), "checked")
}

func TestAVirtualGridSaysThatItHasMoreRows(t *testing.T) {
	b := open(t, `<table aria-rowcount=201><tr><th>Make<tr><td>Fiat<tr><td>Kia</table>`)
	b.has(b.mode("table"), "Kia\n(the page shows 2 of about 200 rows")
}

func TestFillWakesAPageThatListensForKeyUp(t *testing.T) {
	b := open(t, `<input aria-label=Filter onkeyup="setTimeout(() => out.append('rows with ' + value), 50)"><p id=out>`)
	b.has(b.act(`{"do":"fill","name":"Filter","text":"tea"}`), "+ rows with tea")
}

func TestAStateThatOnlyAClassShowsIsInTheReply(t *testing.T) {
	b := open(t, `<span class=chip onclick="classList.toggle('is-active')">Vegan</span>`)
	b.equal(b.act(`{"do":"click","name":"Vegan"}`), "done\n~ clickable \"Vegan\" @1 active")
}

func TestALinkToAnotherAppIsNotClicked(t *testing.T) {
	b := open(t, `<a href="mailto:help@shop.test">Write</a>`)
	b.has(b.fails(model.WrongElement, `{"do":"click","name":"Write"}`), "mailto:help@shop.test")
}

func TestTextHiddenByStyleTricksIsLeftOut(t *testing.T) {
	html := `<h1 style="color:transparent; background:red text">Gradient</h1>`
	for _, style := range []string{
		"text-indent:-9999px", "position:relative; left:-9999px", "margin-left:-9999px; width:9em", "clip-path:inset(100%)",
		"transform:scale(0)", "transform:translateX(-9999px)", "color:transparent", "font-size:1px",
	} {
		html += `<div style="` + style + `">marker ` + style + `</div>`
	}
	b := open(t, html)
	b.equal(b.opened, `heading "Gradient"`)
	b.equal(b.mode("text"), "# Gradient")
}

func TestChangesTellOfMovesAndOfAClockOnlyIfItIsAll(t *testing.T) {
	t.Parallel()
	if got, _ := changes("link @1\nlink @2\nlink @3", "link @2\nlink @3\nlink @1"); got != "~ link @1 (now after link @3)" {
		t.Errorf("got %q for a move", got)
	}
	for after, want := range map[string]string{
		"Cart\nNow 9:00:02\nSaved": "+ Saved",
		"Cart\nNow 9:00:02":        "- Now 9:00:01\n+ Now 9:00:02",
	} {
		if got, _ := changes("Cart\nNow 9:00:01", after); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAListenerInAShadowRootMakesARef(t *testing.T) {
	b := open(t, `<div id=outer></div><script>
		let host = outer;
		for (const mode of ['open', 'closed']) {
			const root = host.attachShadow({mode});
			root.innerHTML = '<p>Plain</p><p>Tap ' + mode + '</p><div></div>';
			root.children[1].addEventListener('click', () => fetch('/hit?' + mode));
			root.addEventListener('click', () => {});
			host = root.lastChild;
		}</script>`)
	b.lacks(b.opened, `"Plain`)
	b.act(`{"do":"click","ref":%q},{"do":"click","ref":%q}`, b.ref(`clickable "Tap open"`), b.ref(`clickable "Tap closed"`))
	b.equal(b.requested(), "open closed")
}

func TestTheAreasOfAnImageMapCanBeClicked(t *testing.T) {
	b := open(t, `<img usemap=#plan alt=Plan width=400 height=3000 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<map name=plan onclick="fetch('/hit?' + event.target.alt); return false">
		<area shape=circle coords=50,50,30 href=/a alt=Hall><area coords=0,0,100,100 href=/b alt=Yard>
		<area shape=poly coords=0,2800,200,2800,200,2830,30,2830,30,2990,0,2990 href=/c alt=Cellar></map>`)
	for _, name := range []string{"Hall", "Yard", "Cellar"} {
		b.act(`{"do":"click","ref":%q}`, b.ref(`link "`+name+`"`))
	}
	b.equal(b.requested(), "Hall Yard Cellar")
}

func TestFillDoesNotWaitForAPickerToBecomeWritable(t *testing.T) {
	b := open(t, `<input aria-label=Day class=flatpickr-input readonly>`)
	b.has(b.fails(model.NotEditable, `{"do":"fill","name":"Day","text":"1","timeout_ms":300000}`), "picker")
}

func TestFillSaysThatItsFieldIsNotVisible(t *testing.T) {
	b := open(t, `<p><input type=date style="position:absolute; opacity:0; pointer-events:none"><span>1 Jan 2020</span>`)
	b.has(b.act(`{"do":"fill","selector":"input","text":"2021-02-02"}`), "is not visible")
}
