package e2e

import (
	"fmt"
	"time"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// attempt is a call under way.
type attempt struct {
	d     *desk
	what  string
	ended chan struct{}
	reply client.Reply
	err   error
}

// await returns when the call has ended, or with the question that the person is asked first.
func (a *attempt) await() (question control.Confirmation, asked bool) {
	for !asked {
		select {
		case <-a.ended:
			return question, false
		case <-time.After(20 * time.Millisecond):
			question, asked = a.d.newQuestion()
		}
	}
	return question, true
}

// asks returns the question of that kind for which the call must now wait.
func (a *attempt) asks(kind control.ConfirmationKind) control.Confirmation {
	a.d.t.Helper()
	question, asked := a.await()
	if !asked {
		a.d.t.Fatalf("%s ended with no question: %v\n%s", a.what, a.err, a.text())
	}
	if question.Kind != kind {
		a.d.t.Fatalf("%s asks %+v, want a question of kind %s", a.what, question, kind)
	}
	return question
}

// answered has the person answer the question that the call must ask.
func (a *attempt) answered(kind control.ConfirmationKind, choice control.Choice) *attempt {
	a.d.t.Helper()
	a.d.answer(a.asks(kind), choice)
	return a
}

// ends waits for the end of a call that must ask nothing more, and returns all that it said.
func (a *attempt) ends() string {
	a.d.t.Helper()
	if question, asked := a.await(); asked {
		a.d.t.Fatalf("%s asks %+v", a.what, question)
	}
	return a.text()
}

func (a *attempt) text() string {
	return fmt.Sprintln(a.err, a.reply.Tab, a.reply.Body, a.reply.News)
}

// succeeds checks that the call works, and says those things.
func (a *attempt) succeeds(saying ...string) client.Reply {
	a.d.t.Helper()
	if said := a.ends(); a.err != nil {
		a.d.t.Fatalf("%s: %s", a.what, said)
	}
	wantIn(a.d.t, a.text(), saying...)
	return a.reply
}

// fails checks the call's code, and returns all that it said.
func (a *attempt) fails(code model.Code) string {
	a.d.t.Helper()
	if said := a.ends(); !model.HasCode(a.err, code) {
		a.d.t.Fatalf("%s did not fail with %s: %s", a.what, code, said)
	}
	return a.text()
}

// allFail checks that each call fails with the code, and gives nothing of a secret away.
func allFail(code model.Code, secret string, attempts ...*attempt) {
	for _, a := range attempts {
		a.d.t.Helper()
		wantNotIn(a.d.t, a.fails(code), secret)
	}
}
