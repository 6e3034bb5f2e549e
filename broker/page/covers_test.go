package page

import (
	"testing"

	"tabwarden/broker/model"
)

func TestAScreenshotShowsNoSecretThatTheTreeHides(t *testing.T) {
	const red = `<style>* { color: #f00; font: bold 20px sans-serif; border: 0 }</style>`
	b := open(t, "")
	b.serve("/card", red+`<input autocomplete=cc-csc value=123>`)
	b.show(red + `<input autocomplete=cc-number value=1234><input id=pass type=password value=hunter22>
		<input autocomplete=one-time-code value=123456 style="background: none !important; filter: none !important">
		<textarea name=private_key>MIIE</textarea><input value="4242 4242 4242 4242"><p>4242424242424242</p>
		<select autocomplete=cc-exp-year><option>2031</select><div><template shadowrootmode=closed>` + red + `<input name=otp value=987></template></div>
		<iframe src="http://pay.test:{port}/card"></iframe><input name=city value=Lima style="color: #00f">
		<input name=cvv value=999 style="display: block; margin-top: 2000px"><iframe src="http://far.test:{port}/card"></iframe>`)
	b.eval(`pass.type = 'text'`)
	for _, args := range []model.ScreenshotArgs{{}, {}, {FullPage: true, LongEdge: 2000}, {LongEdge: 900}} {
		args.Format = "png"
		shown := b.shoot(args)
		if box := shown.where("f00"); !box.Empty() {
			t.Errorf("a secret shows at %v with %+v", box, args)
		}
		shown.centre("00f")
	}
	b.mode("tree")
	b.is("[document.getAnimations().length, document.documentElement.childElementCount]", "[0,2]")
}

func TestAScreenshotShowsNoFrameThatTheRulesRefuse(t *testing.T) {
	b := open(t, "")
	b.serve("/bank", `<body bgcolor=red>`)
	b.show(`<iframe src="http://bank.test:{port}/bank"></iframe>`)
	b.blocked.Store(new("bank.test"))
	if box := b.shoot(model.ScreenshotArgs{}).where("f00"); !box.Empty() {
		t.Errorf("the frame shows at %v", box)
	}
}

func TestKeysAndTokensAreRedacted(t *testing.T) {
	b := open(t, `<input name=apiKey value=leak1><label>Personal access token (classic): <input value=leak2><button>Copy</button></label>
		<input id=client_secret value=leak3><label>Private key <textarea>leak4</textarea></label>
		<b id=title>Webhook secret *</b><input aria-labelledby=title value=leak5><input autocomplete=api-key value=leak6>
		<input aria-label="Token name" value=plain1><input name=max_tokens value=plain2><input aria-label=Secretary value=plain3>`)
	all := b.opened + b.mode("text") + b.mode("html")
	b.lacks(all, "leak")
	b.has(b.opened, "plain1", "plain2", "plain3")
}
