package page

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/png"
	"strings"
	"testing"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

// picture is a screenshot as a screen-only agent has it.
type picture struct {
	image.Image
	b           *tab
	observation string
}

func (b *tab) shoot(args model.ScreenshotArgs) picture {
	b.t.Helper()
	result, err := b.Screenshot(b.ctx, args)
	b.must(err)
	if len(result.Image.Base64) > maxImageLength {
		b.t.Errorf("the image takes %d bytes", len(result.Image.Base64))
	}
	shown := b.decode(result.Image.Base64)
	shown.observation = strings.Fields(result.Body)[1]
	return shown
}

func (b *tab) decode(data string) picture {
	b.t.Helper()
	decoded, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	b.must(err)
	return picture{Image: decoded, b: b}
}

// where returns the pixels that a strong colour such as "f0f" covers.
func (p picture) where(colour string) (box image.Rectangle) {
	for y := range p.Bounds().Dy() {
		for x := range p.Bounds().Dx() {
			r, g, b, _ := p.At(x, y).RGBA()
			near := func(channel uint32, digit byte) bool {
				return (digit == 'f' && channel > 0xc000) || (digit == '0' && channel < 0x4000)
			}
			if near(r, colour[0]) && near(g, colour[1]) && near(b, colour[2]) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// centre is the middle of a colour, 0-1000 across the picture.
func (p picture) centre(colour string) (x, y float64) {
	p.b.t.Helper()
	box, size := p.where(colour), p.Bounds().Size()
	if box.Empty() {
		p.b.t.Fatalf("no #%s in the %v picture", colour, size)
	}
	return 500 * float64(box.Min.X+box.Max.X) / float64(size.X), 500 * float64(box.Min.Y+box.Max.Y) / float64(size.Y)
}

// at is a step's target in the middle of a colour.
func (p picture) at(colour string) string {
	p.b.t.Helper()
	x, y := p.centre(colour)
	return fmt.Sprintf(`"x":%g,"y":%g`, x, y)
}

func (p picture) try(steps string, args ...any) error {
	act := model.ActArgs{Observation: p.observation}
	p.b.must(json.Unmarshal([]byte("["+fmt.Sprintf(steps, args...)+"]"), &act.Steps))
	_, err := p.b.Act(p.b.ctx, p.b, act)
	return err
}

func (p picture) click(colour string) {
	p.b.t.Helper()
	p.b.must(p.try(`{"do":"click",%s}`, p.at(colour)))
}

// around crops to a tenth of the picture each way.
func (p picture) around(colour string) picture {
	p.b.t.Helper()
	x, y := p.centre(colour)
	return p.b.shoot(model.ScreenshotArgs{Observation: p.observation, Region: []float64{min(max(x-30, 0), 900), min(max(y-30, 0), 900), 100, 100}, Format: "png"})
}

func (b *tab) cdp(method string, params object) {
	b.t.Helper()
	b.must(browser.Send(b.ctx, b.browser.Tab(b.id), browser.Command{Method: method, Params: params}, nil))
}

const smallTarget = `<body style="margin:0;height:3000px;width:2400px"><div onclick="hits++" style="position:absolute;left:433px;top:1177px;width:8px;height:8px;background:#f0f"></div>
<script>hits = 0; scrollTo(150, 1000)</script>`

// hitSmallTarget clicks it in the viewport, in a crop of a crop, and from far away in the whole page.
func (b *tab) hitSmallTarget() {
	b.t.Helper()
	b.eval("hits = 0; scrollTo(150, 1000)")
	viewport := b.shoot(model.ScreenshotArgs{Format: "png"})
	viewport.click("f0f")
	crop := viewport.around("f0f")
	if crop.where("f0f").Dx() < 8*maxMagnification-2 {
		b.t.Errorf("the crop shows the target at %v", crop.where("f0f"))
	}
	crop.around("f0f").click("f0f")
	b.eval("scrollTo(0, 0)")
	whole := b.shoot(model.ScreenshotArgs{FullPage: true, Format: "png"})
	whole.around("f0f").click("f0f")
	b.is("hits", "3")
	for _, each := range []picture{viewport, crop, whole} {
		if size := each.Bounds().Size(); max(size.X, size.Y) > defaultLongEdge {
			b.t.Errorf("a picture is %v", size)
		}
	}
}

func TestPointsAreRightAtAnyEmulatedScale(t *testing.T) {
	b := open(t, smallTarget)
	b.hitSmallTarget()
	for _, scale := range []float64{1.25, 2} {
		b.cdp("Emulation.setDeviceMetricsOverride", object{"width": 900, "height": 600, "deviceScaleFactor": scale, "mobile": false})
		b.hitSmallTarget()
	}
}

func TestPointsAreRightOnAScaledDisplayAtPageZoomAndMinimised(t *testing.T) {
	t.Parallel()
	scaled, err := browsertest.Launch(browsertest.Options{Scale: 1.5, Driver: browsertest.Extension})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(scaled.Close)
	b := newTab(t, scaled.Browser)
	b.show(smallTarget)
	b.hitSmallTarget()
	_, err = b.browser.Chrome(b.ctx, "tabs.setZoom", json.RawMessage(b.id), 1.25)
	b.must(err)
	inventory, err := b.browser.Inventory(b.ctx)
	b.must(err)
	_, err = b.browser.PlaceWindow(b.ctx, inventory.Windows[0].ID, browser.Placement{State: "minimized"})
	b.must(err)
	b.eval("while (devicePixelRatio != 1.875) await new Promise(requestAnimationFrame); return 0")
	b.hitSmallTarget()
}

func TestAPictureOfTheWholePageMovesNothingAndLeavesTheScrollBar(t *testing.T) {
	b := open(t, `<body style="margin:0;height:1500px"><div onclick="hits++" style="margin:auto;width:9px;height:9px;background:#f0f"></div><script>hits = 0</script>`)
	const scrollBar = "innerWidth > document.documentElement.clientWidth"
	b.is(scrollBar, "true")
	whole := b.shoot(model.ScreenshotArgs{FullPage: true, LongEdge: 1500, Format: "png"})
	b.is(scrollBar, "true")
	whole.click("f0f")
	b.is("hits", "1")
}

func TestPointsAreRightInAPageThatGrowsToTheLeft(t *testing.T) {
	b := open(t, `<html dir=rtl><body style="margin:0;width:3000px;height:1500px"><button aria-label=Go onclick="hits++" style="margin-right:2500px;width:40px;height:40px;border:0;background:#f0f"></button><script>hits = 0</script>`)
	b.shoot(model.ScreenshotArgs{FullPage: true, Format: "png"}).click("f0f")
	b.shoot(model.ScreenshotArgs{LongEdge: 800, Format: "png"}).click("f0f")
	b.shoot(model.ScreenshotArgs{Ref: b.ref(`button "Go"`), Format: "png"}).click("f0f")
	b.is("hits", "3")
}

func TestImagesAreCappedInPixelsAndBytes(t *testing.T) {
	b := open(t, `<body style="margin:0"><canvas id=noise width=1200 height=1200 style="display:block"></canvas><div id=rest style="height:10700px"></div><div style="height:100px;background:#0f0"></div>
		<script>const pixels = new ImageData(1200, 1200); for (let i = 0; i < pixels.data.length; i++) pixels.data[i] = i % 4 == 3 ? 255 : Math.random() * 160
		noise.getContext('2d').putImageData(pixels, 0, 0)</script>`)
	tall := b.shoot(model.ScreenshotArgs{FullPage: true, LongEdge: 9000})
	if end := tall.where("0f0"); tall.Bounds().Dy() != maxLongEdge || end.Max.Y != maxLongEdge {
		t.Errorf("the picture is %v, with the page's end at %v", tall.Bounds(), end)
	}
	b.shoot(model.ScreenshotArgs{Ref: b.ref("canvas"), Format: "png"})
	b.eval("rest.style.height = '200000px'")
	result, err := b.Screenshot(b.ctx, model.ScreenshotArgs{FullPage: true, SaveAs: "tall.png"})
	b.must(err)
	b.has(result.Body, "only the top 32000", "tall.png")
	b.equal(base64.StdEncoding.EncodeToString([]byte(b.saved("tall.png"))), result.Image.Base64)
	b.equal(result.Image.MIME, "image/png")
}

const magentaButton = `<button id=go onclick="fetch('/hit?go')" style="width:90px;height:60px;border:0;background:#f0f;color:#f0f">Pay Ana</button>`

func TestAnObservationGoesStale(t *testing.T) {
	b := open(t, "")
	b.serve("/frame", magentaButton+`<script>onmessage = (event) => { go.textContent = 'Pay Bo'; event.source.postMessage('', '*') }</script>`)
	const list = `<div id=list style="height:200px;overflow:auto"><div style="height:900px;background:#f0f"></div></div>`
	for _, each := range []struct{ page, change, why string }{
		{magentaButton, "history.pushState(0, '', '/other')", "navigated"},
		{magentaButton, "scrollBy(0, 9)", "scrolled"},
		{magentaButton, "go.textContent = 'Pay Bo'", "changed"},
		{magentaButton, "go.style.marginTop = '20px'", "changed"},
		{magentaButton, `document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0"></div>')`, "changed"},
		{magentaButton + `<div id=cover style="position:fixed;inset:0"></div>`, "cover.remove()", "changed"},
		{`<li><b id=who>Ana</b>` + magentaButton, "who.textContent = 'Bob'", "changed"},
		{magentaButton + `<footer id=far style="position:absolute;top:2000px">End</footer>`, `far.innerHTML += '<div style="position:fixed;inset:0"></div>'`, "changed"},
		{list, "list.scrollTop = 3", "changed"},
		{`<iframe src="http://other.test:{port}/frame"></iframe>`, "frames[0].postMessage('', '*'); await new Promise((done) => onmessage = done)", "changed"},
	} {
		b.show(each.page + `<div style="height:3000px"></div>`)
		seen := b.shoot(model.ScreenshotArgs{})
		b.eval(each.change + "; return 0")
		b.has(fmt.Sprint(each.change, seen.try(`{"do":"click",%s}`, seen.at("f0f"))), "STALE_OBSERVATION", each.why)
	}
	seen := b.shoot(model.ScreenshotArgs{})
	b.visit("reload")
	b.has(fmt.Sprint(seen.try(`{"do":"click",%s}`, seen.at("f0f"))), "STALE_OBSERVATION")
	_, err := b.Screenshot(b.ctx, model.ScreenshotArgs{Observation: seen.observation, Region: []float64{0, 0, 9, 9}})
	b.has(fmt.Sprint(err), "STALE_OBSERVATION")
	b.equal(b.requested(), "")
}

func TestAScreenOnlyAgentFillsAFormWhileThePageTicks(t *testing.T) {
	b := open(t, `<style>input, button { width: 90px; height: 30px; border: 0 } button:hover { scale: 1.1 }</style><p id=clock>0</p>
		<form onsubmit="event.preventDefault(); sent = who.value + plan.value + level.value"><input id=who style="background:#0f0">
		<select id=plan style="appearance:none;background:#ff0;width:90px"><option>Free<option>Pro</select>
		<input id=level type=range value=0 style="background:#0ff;appearance:none"><button style="background:#f0f">Send</button></form>
		<script>setInterval(() => clock.textContent++, 20)</script>`)
	seen := b.shoot(model.ScreenshotArgs{Format: "png"})
	x, y := seen.centre("0ff")
	b.must(seen.try(`{"do":"click",%s}, {"do":"type","text":"Ana"}, {"do":"select",%s,"text":"Pro"}, {"do":"drag","path":[%g,%g,%g,%[4]g]}, {"do":"click",%[6]s}`,
		seen.at("0f0"), seen.at("ff0"), x, y, x+200, seen.at("f0f")))
	b.is("sent", `"AnaPro100"`)
}

func TestLabelsAreInThePictureAlone(t *testing.T) {
	b := open(t, `<div style="margin:50px;width:60px;height:30px" role=button aria-label=Go></div>`)
	inked := func(p picture) (count int) {
		for y := range 100 {
			for x := range 200 {
				if r, _, _, _ := p.At(x, y).RGBA(); r < 0x8000 {
					count++
				}
			}
		}
		return count
	}
	if labelled, plain := inked(b.shoot(model.ScreenshotArgs{Labels: true})), inked(b.shoot(model.ScreenshotArgs{})); labelled < 100 || plain > 0 {
		t.Errorf("%d pixels are drawn on with labels, and %d afterwards", labelled, plain)
	}
	b.is("document.documentElement.childElementCount", "2")
}

func TestAThumbnailIsSmallAndNoObservation(t *testing.T) {
	b := open(t, `<body style="background:#0f0">`)
	encoded, err := b.Thumbnail(b.ctx)
	b.must(err)
	small, _, err := image.Decode(bytes.NewReader(encoded))
	b.must(err)
	b.equal(fmt.Sprint(picture{Image: small}.where("0f0").Dx(), b.observations.Load()), "480 0")
}
