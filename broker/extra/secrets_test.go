package extra_test

import (
	"fmt"
	"image/gif"
	"net/url"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
)

const card = "4242 4242 4242 4242"

func pageOf(host, html string) string { return site(host, "/?text="+url.QueryEscape(html)) }

func frameOf(host, attributes, html string) string {
	return `<iframe ` + attributes + ` src="` + pageOf(host, html) + `"></iframe>`
}

func TestAPDFHoldsNoSecretAndLeavesThePageAsItWas(t *testing.T) {
	const state = `[document.body.innerHTML, document.activeElement.id, getSelection() + "", window.blurred].join()`
	secretFrames := func(attributes string) string {
		return frameOf("pay.test", attributes, "Invoice "+card+"<input name=cvv value=SECRET>") + frameOf("blocked.test", attributes, "SECRET")
	}
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("a.test", "/"))
		for i, html := range []string{
			`Invoice <input name=otp value=SECRET><textarea name=private_key>SECRET</textarea><p>` + card + ` 5555555555554444`,
			secretFrames(""),
			`<div style="height:9000px"></div>` + secretFrames("loading=lazy"),
			`<style>div { display: none } @media print { div, div * { display: block !important; visibility: visible !important } }</style>
				<div><input name=otp value=SECRET><div contenteditable><p>` + card + `</div>` + secretFrames(""),
			`Invoice <textarea id=key name=private_key>SECRET</textarea><p id=copy></p><script>onbeforeprint = () => copy.append(key.value); onafterprint = () => copy.replaceChildren()</script>`,
			`<p id=slip>` + card + `</p><script>onbeforeprint = () => slip.innerHTML = "Invoice " + (window.was = slip.innerHTML); onafterprint = () => slip.innerHTML = was</script>`,
			`Invoice <input id=code name=otp value=SECRET onblur="blurred = true"><script>code.focus()</script>`,
			`<p id=line>Invoice ` + card + `</p><script>getSelection().setBaseAndExtent(line.firstChild, 0, line.firstChild, 4)</script>`,
			`Invoice ` + frameOf("pay.test", "", card+`<script>document.designMode = "on"</script>`),
		} {
			s.visit(tab, pageOf("a.test", html))
			s.evaluate(tab, `window.before = `+state)
			name := fmt.Sprint("page", i, ".pdf")
			run(s, extra.Record, `'action':'pdf','tab':'t1','save_as':'`+name+`'`).says(name)
			s.tool("pdftotext", "@"+name, "-").says("Invoice").omits("SECRET", "4242", "5555")
			s.evaluate(tab, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => {
				if (before != `+state+`) throw Error(before + " became " + `+state+`)
			})`)
		}
	})
}

func TestAGIFShowsNoSecret(t *testing.T) {
	const red = `<style>* { color: #f00; font: bold 30px sans-serif; border: 0 } @keyframes sway { to { translate: 0 40px } }</style>`
	onBothDrivers(t, func(s *session) {
		tab := s.open(pageOf("a.test", red+`<input name=otp value=1><input id=later name=cvv><p style="color:#00f">Invoice</p>`+
			frameOf("pay.test", "", red+"<input name=cvv value=2>")+frameOf("blocked.test", "", red+"3")+`<p style="animation: sway 1s infinite alternate">`+card))
		asked := s.askedToRead.Load()
		run(s, extra.Record, `'action':'start_gif','tab':'t1','fps':30`).says()
		s.evaluate(tab, `later.value = "4"`)
		browsertest.Eventually(s.T, "some frames were taken", func() bool { return s.askedToRead.Load() > asked+5 })
		run(s, extra.Record, `'action':'stop_gif','tab':'t1'`).says()
		film, err := gif.DecodeAll(strings.NewReader(s.file("recording.gif").text))
		s.must(err)
		var blue bool
		for i, frame := range film.Image {
			for _, index := range frame.Pix {
				r, g, b, _ := frame.Palette[index].RGBA()
				if blue = blue || (b > 0xc000 && r < 0x4000); r > 0xc000 && g < 0x4000 {
					s.Fatalf("frame %d shows a secret", i)
				}
			}
		}
		if !blue {
			s.Error("the film lacks the plain text")
		}
	})
}
