package page

import (
	"fmt"
	"testing"

	"tabwarden/broker/model"
)

// The challenges here are look-alikes that the test's own site serves.
const checkboxWidget = `<div><iframe src="/recaptcha/api2/anchor?size=normal" width=304 height=78></iframe><textarea hidden name=g-recaptcha-response id=answer></textarea></div>`

func (b *tab) gate() Gate {
	b.t.Helper()
	gate, err := b.Gate(b.ctx)
	b.must(err)
	return gate
}

func TestGates(t *testing.T) {
	b := open(t, "")
	b.serve("/framed", checkboxWidget)
	for page, want := range map[string]Gate{
		checkboxWidget: ChallengeGate,
		`<div><template shadowrootmode=open>` + checkboxWidget + `</template></div>`:                                    ChallengeGate,
		`<iframe src="http://other.test:{port}/framed"></iframe>`:                                                       ChallengeGate,
		`<iframe src="/static/hcaptcha.html#frame=checkbox"></iframe>`:                                                  ChallengeGate,
		`<div style="height:65px"><input type=hidden name=cf-turnstile-response></div>`:                                 ChallengeGate,
		`<iframe title="Verification challenge" src=/x></iframe>`:                                                       ChallengeGate,
		`<div class=geetest_holder>Click to verify</div>`:                                                               ChallengeGate,
		`<iframe title="DataDome CAPTCHA" src=/x></iframe>`:                                                             ChallengeGate,
		`<title>Just a moment...</title>Verify you are human by completing the action below.`:                           ChallengeGate,
		`<title>Just a moment...</title>Your report is on its way.`:                                                     NoGate,
		`<h1>How reCAPTCHA works</h1>Verify you are human, it says.`:                                                    NoGate,
		`<div class=grecaptcha-badge><iframe src="/recaptcha/api2/anchor?size=invisible"></iframe>`:                     NoGate,
		`<button class=g-recaptcha data-sitekey=x>Send it</button>`:                                                     NoGate,
		`<div style="visibility:hidden"><iframe src="/recaptcha/api2/bframe"></iframe></div>`:                           NoGate,
		`<div class=cf-turnstile style="height:65px"><input type=hidden name=cf-turnstile-response value=passed></div>`: NoGate,
		`<input type=password hidden>`:                                                                                  NoGate,
		`<iframe srcdoc="<input type=password>"></iframe>`:                                                              LoginGate,
	} {
		b.show(page)
		if got := b.gate(); got != want {
			t.Errorf("%s has gate %d, want %d", page, got, want)
		}
	}
}

func TestAgentsStopAtAChallengeUntilItIsPassed(t *testing.T) {
	b := open(t, "")
	b.serve("/framed", checkboxWidget)
	for _, widget := range []string{checkboxWidget, `<iframe src=/framed></iframe>`} {
		b.show(`<button onclick="fetch('/hit?clicked')">Private</button><button onclick="this.after(later.content)">Reveal</button><template id=later>` + widget + `</template>`)
		ref := b.ref(`button "Private"`)
		b.lacks(b.act(`{"do":"click","name":"Reveal"}`), "Private")
		b.has(b.takeNews(), "CHALLENGE", "browser_user handover")

		b.has(b.fails(model.Challenge, `{"do":"click","ref":%q}`, ref), "browser_user handover")
		for _, call := range []func() (Result, error){
			func() (Result, error) { return b.Read(b.ctx, b, model.ReadArgs{Mode: "text"}) },
			func() (Result, error) { return b.Read(b.ctx, b, model.ReadArgs{Ref: ref}) },
			func() (Result, error) { return b.Screenshot(b.ctx, model.ScreenshotArgs{}) },
			func() (Result, error) { return b.Logs(b.ctx, network) },
			func() (Result, error) { return b.Evaluate(b.ctx, b, model.EvaluateArgs{Script: "fetch('/hit?ran')"}) },
		} {
			if result, err := call(); !model.HasCode(err, model.Challenge) || result.Body != "" || result.Image != nil {
				t.Errorf("got %v with %q", err, result.Body)
			}
		}
		b.equal(b.requested(), "")
		b.cdp("Runtime.evaluate", object{"expression": "(window.answer ?? frames[0].answer).value = 'passed'"})
		b.has(b.mode("tree"), "Private")
	}
	b.lacks(b.show("Private"+checkboxWidget), "Private")
	b.has(b.takeNews(), "CHALLENGE")
	b.equal(b.show("Elsewhere"), "Elsewhere")

	b.eval(fmt.Sprintf("document.body.innerHTML = %q; return 0", checkboxWidget))
	if _, err := b.Evaluate(b.ctx, b, model.EvaluateArgs{Script: "1"}); !model.HasCode(err, model.Challenge) {
		t.Errorf("a script got %v", err)
	}
}
