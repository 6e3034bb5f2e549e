package window

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/kit"
)

type ending struct {
	reply client.Reply
	err   error
}

// agentCalls starts a call, and returns a function that waits for its end.
func (d *desk) agentCalls(agent, tool string, args any) func() ending {
	ended := make(chan ending, 1)
	go func() {
		reply, err := d.broker.Session(agent, "").Call(d.t.Context(), tool, args)
		ended <- ending{reply, err}
	}()
	return func() ending {
		d.until("the end of the call", func() bool { return len(ended) > 0 })
		return <-ended
	}
}

func (d *desk) asksFor(agent, profile string) func() ending {
	return d.agentCalls(agent, "browser_open", model.OpenArgs{URL: "about:blank", Profile: profile})
}

func (d *desk) popupCloses() {
	d.until("the pop-up to close", func() bool { return d.ui.popup.window == nil })
}

func TestAlwaysStoresTheGrantAsItWasTicked(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	do(d, control.CreateProfile, control.NewProfile{Name: "shop", Group: "Shops"})
	d.asksFor("codex", "shop")
	d.see("Codex wants to use shop")
	d.press("Also let it run scripts", "For every profile in the group “Shops”", "Always allow")
	d.popupCloses()
	want := control.Grant{Client: "codex", Group: "Shops", Scripts: true}
	if grants := d.state().Clients[0].Grants; len(grants) != 1 || grants[0] != want {
		t.Errorf("the grants are %+v, want %+v", grants, want)
	}
}

func TestAQuestionGetsTheTypedReplyAndARequestForAFileTheChosenOne(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	end := d.agentCalls("codex", "browser_user", model.UserArgs{Action: "ask", Text: "Which address?"})
	d.see("Codex says", "“Which address?”")
	d.fill("the office")
	d.press("Send")
	if got := end(); !strings.Contains(got.reply.Text, "the office") {
		t.Errorf("the agent heard %+v", got)
	}

	d.chosen = filepath.Join(d.user, "photo.png")
	must(t, os.WriteFile(d.chosen, nil, 0o600))
	end = d.agentCalls("codex", "browser_user", model.UserArgs{Action: "file", Text: "The photo"})
	d.press("Choose a file…")
	if got := end(); !strings.Contains(got.reply.Text, "photo.png") {
		t.Errorf("the agent heard %+v", got)
	}
}

func TestManyRequestsShareOnePopupAndCanBeDeniedAtOnce(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	do(d, control.CreateProfile, control.NewProfile{Name: "shop"})
	var ends []func() ending
	for i, agent := range []string{"codex", "cursor", "gemini"} {
		ends = append(ends, d.asksFor(agent, "shop"))
		d.until("the request", func() bool { return len(d.ui.state.Confirmations) == i+1 })
	}
	d.see("Request 1 of 3", "Codex wants")
	d.press("Next")
	d.see("Request 2 of 3", "Cursor wants")

	do(d, control.Confirm, control.Answer{Ref: d.ui.state.Confirmations[1].Ref, Choice: control.Deny})
	d.see("Request 1 of 2", "Codex wants")
	d.press("See all")
	d.see("Agents wait here", "Gemini CLI wants")
	d.press("Deny all")
	for _, end := range ends {
		if err := end().err; !model.HasCode(err, model.Denied) {
			t.Errorf("a call ended with %v", err)
		}
	}
	d.see("Nothing needs you")
}

func TestAnswersAreOutOfReachWhenTheyAppearOrMove(t *testing.T) {
	d := newDesk(t)
	state, all := d.state(), everyRequest()
	// Nothing that is posted runs here, so no time passes for the buttons.
	outOfReach := func(when string, requests ...control.Confirmation) {
		state.Confirmations = requests
		d.ui.show(state)
		if !d.button("Deny").Disabled() {
			t.Errorf("an answer can be given %s", when)
		}
	}
	inReach := func() { d.until("the answers", func() bool { return !d.button("Deny").Disabled() }) }

	outOfReach("as the pop-up appears", all[0])
	if focused := d.ui.popup.window.Canvas().Focused(); focused != nil {
		t.Errorf("%T has the focus", focused)
	}
	early := d.button("Always allow")
	early.MouseDown(nil)
	inReach()
	if test.Tap(early); early.Disabled() {
		t.Error("a click that began too early was taken as an answer")
	}
	outOfReach("as the pop-up grows", all[0], all[2])
	inReach()
	outOfReach("as the next request takes its place", all[2], all[3])

	d.press("See all")
	inReach()
	outOfReach("as the list moves up", all[3])
}

func TestAPopupThatWasPutOffReturnsOnlyForANewRequest(t *testing.T) {
	d := newDesk(t)
	state := d.state()
	state.Confirmations = everyRequest()[:1]
	d.show(state)
	d.ui.popup.later()
	if d.show(state); d.ui.popup.window != nil {
		t.Error("the pop-up came back for the same request")
	}
	state.Confirmations = everyRequest()[:2]
	d.show(state)
	d.see("may be about to pay")
}

func TestHostileTextStaysPlainAndThePopupFitsASmallScreen(t *testing.T) {
	d := newDesk(t)
	state, hostile := d.state(), strings.Repeat("# **确认**\n\u202e[Allow](x)", 400)
	for _, c := range everyRequest() {
		c.Client, c.Profile, c.Group, c.Site, c.Detail, c.Reason = hostile, hostile, hostile, hostile, hostile, hostile
		state.Confirmations = []control.Confirmation{c}
		d.show(state)
		for _, text := range visible[*kit.Text](d.front()) {
			if strings.ContainsAny(text.Content, "\n\u202e") {
				t.Errorf("%s shows %q", c.Kind, text.Content)
			}
		}
		d.see("# **确认**", "Read all of it in the window")
		if size := d.ui.popup.window.Canvas().Size(); size.Width != popupWidth || size.Height > 700 {
			t.Errorf("%s takes %v", c.Kind, size)
		}
	}
}

func TestThePopupMakesWayForTheNeedsYouView(t *testing.T) {
	d := newDesk(t)
	state := d.state()
	state.Confirmations = everyRequest()[:1]
	d.show(state)
	if d.open(NeedsYou); d.ui.popup.window != nil {
		t.Error("the pop-up covers the view's own answers")
	}
}
