package page

import (
	"fmt"
	"image"
	"testing"

	"tabwarden/broker/model"
)

func TestAnElementInAFrameIsPhotographedAlone(t *testing.T) {
	b := open(t, "")
	b.serve("/frame", `<div style="height:400px"></div><button aria-label=Go onclick="this.after('pressed')" style="width:80px;height:40px;border:0;background:#f0f"></button>`)
	// Chrome forgets the border when it scrolls, which leaves the button's edge out of view.
	for _, border := range []string{"0", "2px inset", "9px solid"} {
		b.show(`<div style="height:2000px"></div><iframe src="http://other.test:{port}/frame" style="margin-left:70px;border:` + border + `"></iframe>`)
		button := b.shoot(model.ScreenshotArgs{Ref: b.ref(`button "Go"`), Format: "png"})
		b.equal(fmt.Sprint(button.Bounds().Size(), button.where("f0f").Inset(1).Size().Div(10)), "(80,40) (7,3)")
		button.click("f0f")
		b.has(b.mode("tree"), "pressed")
	}
}

func TestTheWholePageShowsOtherSitesFramesWhereTheyAre(t *testing.T) {
	b := open(t, "")
	for _, colour := range []string{"f0f", "0ff", "0f0", "ff0"} {
		b.serve("/"+colour, `<body style="background:#`+colour+`">`)
	}
	const frames = `<style>body { margin:0 } iframe { display:block; border:0; width:300px; height:200px }</style>`
	b.serve("/nest", frames+`<iframe src="http://third.test:{port}/0f0"></iframe>`)
	b.show(frames + `<header style="position:sticky;top:0;height:100px;background:#00f"></header><iframe src="http://other.test:{port}/f0f"></iframe>
		<iframe src="http://other.test:{port}/0ff" style="margin-top:500px;height:1000px"></iframe><iframe src="/nest" style="margin-left:500px"></iframe>
		<div style="height:0;overflow:hidden"><iframe src="http://other.test:{port}/ff0"></iframe></div>`)
	for _, density := range []float64{1, 2} {
		b.cdp("Emulation.setDeviceMetricsOverride", object{"width": 1000, "height": 600, "deviceScaleFactor": density, "mobile": false})
		whole := b.shoot(model.ScreenshotArgs{FullPage: true, LongEdge: 1000, Format: "png"})
		for colour, want := range map[string]image.Rectangle{"f0f": image.Rect(0, 50, 150, 150), "0ff": image.Rect(0, 400, 150, 900), "0f0": image.Rect(250, 900, 400, 1000)} {
			if got := whole.where(colour); !want.Inset(3).In(got) || !got.In(want.Inset(-3)) {
				t.Errorf("at density %g, #%s is at %v, want %v", density, colour, got, want)
			}
		}
		b.equal(fmt.Sprint(whole.where("00f").Dy(), whole.where("ff0").Empty()), "50 true")
		b.is("scrollY", "0")
	}
	_, err := b.Screenshot(b.ctx, model.ScreenshotArgs{FullPage: true, Format: "webp"})
	b.has(fmt.Sprint(err), "Ask for jpeg or png")
}

func TestAFrameIsWholeAndNoSecretShowsWhateverScrollingDoes(t *testing.T) {
	const (
		style = `<style>body { margin:0; height:2000px; color:#f00; font:bold 20px sans-serif } iframe { display:block; border:0; width:300px; height:200px }</style>`
		gap   = `<div style="height:1400px"></div>`
		frame = `<iframe src="http://other.test:{port}/frame"></iframe>`
		card  = "4242 4242 4242 4242"
	)
	b := open(t, "")
	b.serve("/frame", `<body style="background:#f0f">`)
	b.serve("/secret", `<body style="background:#f0f;margin:60px;overflow:hidden"><input name=cvv value=123 style="width:60px;color:#f00;font:bold 20px sans-serif">`)
	b.cdp("Emulation.setDeviceMetricsOverride", object{"width": 1000, "height": 600, "deviceScaleFactor": 1, "mobile": false})
	for name, each := range map[string]struct {
		html string
		// at is the frame's corner in the picture, which is 2,000 pixels long.
		at image.Point
	}{
		"a secret in it":     {gap + `<iframe src="http://other.test:{port}/secret"></iframe>`, image.Pt(0, 1400)},
		"a header shrinks":   {`<header id=top style="position:sticky;top:0;height:100px"></header>` + gap + frame + `<script>onscroll = () => document.all.top.style.height = scrollY ? '60px' : '100px'</script>`, image.Pt(0, 1500)},
		"a secret is pushed": {`<div id=spacer></div><div style="height:100px">` + card + `</div>` + gap + frame + `<script>onscroll = () => spacer.style.height = '100px'</script>`, image.Pt(0, 1600)},
		"a secret slides":    {`<div id=slider style="height:100px;transition:translate 9s linear">` + card + `</div>` + gap + frame + `<script>onscroll = () => slider.style.translate = '0 900px'</script>`, image.Pt(0, 1500)},
		"a secret appears":   {`<div id=late style="height:100px"></div>` + gap + frame + `<script>onscroll = () => late.append('` + card + ` ')</script>`, image.Pt(0, 1500)},
		"a bar follows":      {`<div style="position:fixed;top:180px;height:120px;width:100%;background:#fff">` + card + `</div>` + gap + frame, image.Pt(0, 1400)},
		"right to left":      {`<html dir=rtl><div style="width:2000px;height:1400px"></div><div style="margin-right:1500px">` + frame, image.Pt(200, 1400)},
		"it is lazy":         {`<iframe loading=lazy src="http://other.test:{port}/frame" style="position:absolute;top:19000px;width:3000px;height:1000px"></iframe>`, image.Pt(0, 1900)},
	} {
		b.show(style + each.html)
		whole := b.shoot(model.ScreenshotArgs{FullPage: true, LongEdge: 2000, Format: "png"})
		want := image.Rect(0, 0, 300, 200).Add(each.at).Intersect(whole.Bounds())
		if got := whole.where("f0f"); !want.Inset(3).In(got) || !got.In(want.Inset(-3)) {
			t.Errorf("%s: the frame is at %v, want %v", name, got, want)
		}
		if secret := whole.where("f00"); !secret.Empty() {
			t.Errorf("%s: a secret shows at %v", name, secret)
		}
		b.is("[scrollX, scrollY, document.getAnimations().filter((each) => !each.transitionProperty).length]", "[0,0,0]")
	}
}
