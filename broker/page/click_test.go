package page

import (
	"testing"

	"tabwarden/broker/model"
)

// logClicks lists in `clicks` the id of everything that gets a real click.
const logClicks = `<script>const clicks = []; addEventListener('click', (e) => e.isTrusted && clicks.push(e.target.closest('[id]')?.id))</script>`

func TestClicksReachAwkwardTargets(t *testing.T) {
	b := open(t, logClicks+`<style>html{scroll-behavior:smooth}</style><header style="position:sticky;top:0;height:55vh;background:#eee">Sticky</header>
<div style="height:1500px"></div><button id=below>Below</button><div style="height:1500px"></div>
<div style="height:60px;width:200px;overflow:auto"><div style="height:500px"></div><button id=nested style="margin-left:600px">Nested</button></div>
<button id=turned style="transform:rotate(40deg) scale(.6)">Turned</button>
<p style="width:90px">some words <a id=wrapped href=#>wrap around here</a> more</p>
<div style="position:relative"><button id=half style="width:200px">Half</button><div style="position:absolute;inset:0 auto 0 0;width:150px"></div></div>
<div id=card style="cursor:pointer;width:200px;padding:20px;text-align:center">Card<br><button id=inner style="width:150px;height:50px">Delete</button></div>
<button id=tall style="height:3000px">Tall</button><canvas id=canvas aria-label=Board></canvas>`)
	b.act(`{"do":"click","name":"Below"}, {"do":"click","name":"Nested"}, {"do":"click","name":"Turned"}, {"do":"click","name":"wrap around here"},
		{"do":"click","name":"Half"}, {"do":"click","selector":"#card"}, {"do":"click","selector":"//button[.='Tall']"}, {"do":"click","name":"Board"}`)
	b.is("clicks", `["below","nested","turned","wrapped","half","card","tall","canvas"]`)
}

func TestUnusableTargetsAreRefusedWithTheReason(t *testing.T) {
	b := open(t, logClicks+`<button style="position:fixed;bottom:5px">Under</button><input aria-label=Beneath style="position:fixed;bottom:40px">
<div id=banner style="position:fixed;bottom:0;left:0;right:0;height:120px;background:#ccc"><p>We use cookies</p></div>
<button disabled>Off</button><fieldset disabled><button>Grouped</button></fieldset><div role=button aria-disabled=true>Aria</div>
<button id=hidden hidden>Hidden</button><button style="pointer-events:none">Deaf</button><button>Twin</button><button>Twin</button><iframe></iframe>`)
	b.fails(model.WrongElement, `{"do":"click","selector":"iframe"}`)
	b.has(b.fails(model.Covered, `{"do":"click","name":"Under","timeout_ms":0}`), `div#banner "We use cookies"`, "step 1 did not run")
	b.fails(model.Covered, `{"do":"fill","name":"Beneath","text":"x","timeout_ms":0}`)
	for _, name := range []string{"Off", "Grouped", "Aria"} {
		b.fails(model.NotEnabled, `{"do":"click","name":%q,"timeout_ms":0}`, name)
	}
	b.fails(model.NotVisible, `{"do":"click","selector":"#hidden","timeout_ms":0}`)
	b.fails(model.Covered, `{"do":"click","name":"Deaf","timeout_ms":0}`)
	b.has(b.fails(model.TargetAmbiguous, `{"do":"click","name":"Twin"}`), `button "Twin" @7, button "Twin" @8`)
	b.fails(model.TargetNotFound, `{"do":"click","name":"Nobody","timeout_ms":0}`)
	b.fails(model.InvalidArgument, `{"do":"click","selector":"a[["}`)
	b.is("clicks", `[]`)
}

func TestAStepWaitsForItsTarget(t *testing.T) {
	b := open(t, logClicks+`<button id=start onclick="setTimeout(() => { late.hidden = false; setTimeout(() => late.disabled = false, 100) }, 100);
  slide.animate({marginLeft: ['0', '300px']}, {duration: 400, fill: 'forwards'})">Start</button>
<button id=late hidden disabled>Late</button><p><button id=slide>Slide</button>`)
	b.act(`{"do":"click","name":"Start"}, {"do":"click","name":"Slide","timeout_ms":60000}, {"do":"click","name":"Late","timeout_ms":60000}`)
	b.is("clicks", `["start","slide","late"]`)
}

func TestAPressNeverLandsOnWhatTakesTheTargetsPlace(t *testing.T) {
	b := open(t, logClicks+`<button id=shy onpointerover="trap.hidden=false">Shy</button>
<button id=trap hidden style="position:fixed;left:0;top:0;width:300px;height:40px" onpointerdown="clicks.push('pressed')">Trap</button>
<p style="margin-top:60px"><button id=jumpy onmousedown="style.marginLeft='300px'">Jumpy</button>
<p><button id=redrawn onmousedown="this.replaceWith(cloneNode(true))">Redrawn</button>
<p><button id=menu onpointerdown="layer.hidden=false">Menu</button><div id=layer hidden style="position:fixed;inset:0">Items</div>`)
	b.has(b.fails(model.Covered, `{"do":"click","name":"Shy","timeout_ms":0}`), `"Trap"`)
	b.has(b.fails(model.NotApplied, `{"do":"click","name":"Jumpy"}`), "moved before the release", "step 1 failed")
	b.has(b.fails(model.NotApplied, `{"do":"click","name":"Redrawn"}`), "replaced")
	b.has(b.act(`{"do":"click","name":"Menu"}`), "+ Items")
	b.is("clicks", `[]`)
}

func TestAButtonPushedAwayByAFieldsMessageIsStillClickedOnce(t *testing.T) {
	b := open(t, logClicks+`<input aria-label=Name onblur="hint.hidden=false"><p id=hint hidden style="height:80px">Looks good</p><p><button id=send>Send</button>`)
	b.act(`{"do":"fill","name":"Name","text":"x"}, {"do":"click","name":"Send"}`)
	b.is("clicks", `["send"]`)
}

func TestButtonsCountsAndModifiers(t *testing.T) {
	b := open(t, `<button>Pad</button><script>const log = [];
for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu']) addEventListener(type, (e) => log.push(type + e.button + (e.shiftKey ? 'S' : '')))</script>`)
	b.act(`{"do":"click","ref":"1","count":2}, {"do":"click","ref":"1","button":"right"}, {"do":"click","ref":"1","modifiers":["Shift"]},
		{"do":"down","key":"Shift"}, {"do":"down","ref":"1"}, {"do":"up","button":"left"}, {"do":"up","key":"Shift"}, {"do":"click","ref":"1"}`)
	b.is("log", `["click0","click0","dblclick0","contextmenu2","auxclick2","click0S","click0S","click0"]`)
}

func TestHeldInputIsReleasedWhenTheCallEnds(t *testing.T) {
	b := open(t, `<button>Pad</button><script>const log = []; onkeyup = (e) => log.push(e.key); onmouseup = () => log.push('mouse')</script>`)
	b.has(b.fails(model.TargetNotFound, `{"do":"down","key":"Alt"}, {"do":"down","ref":"1"}, {"do":"click","name":"None","timeout_ms":0}, {"do":"click","ref":"1"}`),
		"Step 3 (click)", "steps 1-2 ran; steps 3-4 did not run")
	b.is("log", `["Alt","mouse"]`)
}

func TestChecking(t *testing.T) {
	b := open(t, `<label><input type=checkbox id=a style="display:none"> Undrawn</label>
<input type=checkbox id=b style="position:absolute;opacity:0;width:1px;height:1px"><label for=b>Styled <a href=/away>with a long link in it</a></label>
<label><input type=radio name=r id=c> Radio</label><label><input type=checkbox id=d checked> Ticked</label>
<div role=checkbox aria-checked=false onclick="setTimeout(() => ariaChecked = 'true', 50)">Late</div>
<label><input type=checkbox onclick="return false"> Stubborn</label><button>Button</button>
<input type=checkbox id=all aria-label=All><script>all.indeterminate = true</script>`)
	b.has(b.act(`{"do":"uncheck","name":"All"}`)+"\n", `"All" @9`+"\n")
	b.act(`{"do":"check","name":"Undrawn"}, {"do":"check","selector":"#b"}, {"do":"check","name":"Radio"}, {"do":"check","name":"Ticked"}, {"do":"check","name":"Late"}`)
	b.is("[a, b, c, d].map((each) => each.checked)", `[true,true,true,true]`)
	b.has(b.act(`{"do":"uncheck","name":"Ticked"}`), `~ checkbox "Ticked"`)
	b.fails(model.NotApplied, `{"do":"check","name":"Stubborn"}`)
	b.fails(model.WrongElement, `{"do":"uncheck","name":"Radio"}`)
	b.fails(model.WrongElement, `{"do":"check","name":"Button"}`)
}

func TestHoverAndPopovers(t *testing.T) {
	b := open(t, `<style>#menu a{display:none} #menu:hover a{display:block}</style><div id=menu>Account<a href=#out>Sign out</a></div>
<button popovertarget=tip>Help</button><div id=tip popover>Some help</div>`)
	b.has(b.act(`{"do":"hover","selector":"#menu"}`), `+ link "Sign out"`)
	b.act(`{"do":"click","name":"Sign out"}`)
	b.is("location.hash", `"#out"`)
	b.has(b.act(`{"do":"click","name":"Help"}`), "+ Some help")
}

func TestScrolling(t *testing.T) {
	b := open(t, `<div id=pane aria-label=Pane style="height:100px;overflow:auto" onscroll="row.textContent='Row '+scrollTop"><p id=row style="height:1000px;margin:0">Row 0</div>
<canvas aria-label=Map onwheel="event.preventDefault(); this.after('zoomed ' + event.deltaY)"></canvas><div style="height:4000px"></div><p id=end>End</p>
<script>new IntersectionObserver(([e]) => e.isIntersecting && end.after('More')).observe(end)</script>`)
	b.has(b.act(`{"do":"scroll","name":"Pane","dy":300}`), "scrolled to 300 of 900 px", "Row 300")
	b.has(b.act(`{"do":"scroll","name":"Map","dy":120}`), "zoomed 120")
	b.has(b.act(`{"do":"scroll","dy":-50}`), "cannot scroll further")
	b.has(b.act(`{"do":"scroll","selector":"#end"}, {"do":"wait","text":"More"}`), "+ More")
}

func TestDragging(t *testing.T) {
	b := open(t, `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'cargo')">Card</div><button>Wall</button>
<div id=knob style="cursor:grab;width:60px" onpointerdown="held=true">Knob</div><div style="height:1500px"></div>
<div id=bin ondragover="event.preventDefault()" ondrop="this.after('got ' + event.dataTransfer.getData('text'))" style="height:60px">Bin</div>
<script>let held, moves = 0; onpointermove = (e) => moves += held && e.buttons ? 1 : 0; onpointerup = (e) => held && e.target.after('knob dropped')</script>`)
	b.has(b.act(`{"do":"drag","name":"Card","to":%q}`, b.ref(`clickable "Bin"`)), "+ got cargo")
	b.fails(model.NotApplied, `{"do":"drag","name":"Card","to":%q}`, b.ref(`button "Wall"`))
	b.has(b.act(`{"do":"drag","name":"Knob","to":"Wall"}`), "knob dropped")
	b.is("moves > 3", "true")
}

func TestApprovalSeesWhatWouldBeActivated(t *testing.T) {
	b := open(t, `<form onsubmit="fetch('/hit?paid'); return false"><input aria-label="Card number"><button id=pay>Pay now</button></form>`)
	var seen []Target
	b.approve = func(_ model.Step, target Target) (bool, error) {
		if seen = append(seen, target); target.Name == "" {
			return false, nil
		}
		return false, model.Fail(model.Denied, "No.")
	}
	b.fails(model.Denied, `{"do":"fill","ref":"1","text":"1"}, {"do":"press","key":"Enter"}`)
	b.fails(model.Denied, `{"do":"type","ref":"1","text":"2\n"}`)
	b.fails(model.Denied, `{"do":"click","ref":"2"}`)
	for _, target := range seen[1:] {
		if target.Name != "Pay now" || !target.CardFields || target.URL == "" {
			t.Errorf("approval saw %+v", target)
		}
	}

	b.approve = func(model.Step, Target) (bool, error) {
		b.eval(`pay.textContent = 'Pay twice'`)
		return true, nil
	}
	b.fails(model.StaleRef, `{"do":"click","selector":"#pay"}`)
	b.equal(b.requested(), "")
	b.act(`{"do":"click","selector":"#pay"}`)
	b.equal(b.requested(), "paid")
}
