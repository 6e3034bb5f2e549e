package oauth

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tabwarden/broker/relay/hub"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

const (
	// answerTimeout stays under the minute after which many proxies give up on a request.
	answerTimeout = 55 * time.Second
	// maxPopUps is how often one desktop may be asked within signInLifetime.
	maxPopUps = 10
)

// askAddress serves apps that do not say which device they want, by asking the person.
func askAddress(w http.ResponseWriter, r *http.Request) {
	view := page{Title: "Which computer?", Action: routeAuthorize, Request: r.URL.Query()}
	if view.Request.Has("resource") {
		view.Problem = "The address that was given is not that of a computer paired with this relay."
	}
	view.Request.Del("resource")
	view.render(w, http.StatusOK)
}

func (s *Server) showSignIn(w http.ResponseWriter, r *http.Request) {
	pending, err := s.signIns.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		renderFailure(w, err)
		return
	}
	pending.page("").render(w, http.StatusOK)
}

// askDesktop raises the pop-up and waits for its answer. Closing the page withdraws the question.
func (s *Server) askDesktop(w http.ResponseWriter, r *http.Request) {
	pending, err := s.signIns.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		renderFailure(w, err)
		return
	}
	count, _, err := s.store.Count(r.Context(), "pop-ups:"+pending.Device, signInLifetime)
	if err != nil {
		renderFailure(w, err)
		return
	}
	if count > maxPopUps {
		pending.page("Your computer has been asked too often. Try again in ten minutes.").render(w, http.StatusTooManyRequests)
		return
	}
	allowed, problem := s.ask(r.Context(), pending)
	if problem != "" {
		pending.page(problem).render(w, http.StatusConflict)
		return
	}
	back, err := s.conclude(r.Context(), r.PathValue("id"), allowed)
	if err != nil {
		renderFailure(w, err)
		return
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
}

// ask returns the person's answer, or else why there is none.
func (s *Server) ask(ctx context.Context, pending *signIn) (allowed bool, problem string) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	response, err := s.hub.Send(ctx, pending.Device, hub.Request{Route: wire.RouteApprove, Query: pending.app().Query(), Body: []byte(pending.Match)})
	if errors.Is(err, hub.ErrOffline) {
		return false, "Your computer is not connected. Check that it is awake and that Tabwarden is running, then try again."
	} else if err != nil {
		return false, "No answer came from your computer. Try again, and look for Tabwarden's pop-up."
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		return false, "Another sign-in is waiting on your computer. Answer that one first."
	}
	return response.StatusCode == http.StatusNoContent, ""
}

// conclude ends a sign-in and returns the address that takes the answer back to the app.
func (s *Server) conclude(ctx context.Context, id string, allowed bool) (string, error) {
	answered, err := s.signIns.Take(ctx, id)
	if err != nil {
		return "", err
	}
	answer := struct {
		Code  string `schema:"code,omitempty"`
		Error string `schema:"error,omitempty"`
		State string `schema:"state,omitempty"`
	}{State: answered.State}
	if allowed {
		answer.Code = registry.NewID()
		if err := s.codes.Put(ctx, string(registry.DigestOf(answer.Code)), answered); err != nil {
			return "", err
		}
	} else {
		answer.Error = string(oidc.AccessDenied)
	}
	return op.AuthResponseURLWithIssuer(answered.RedirectURI, oidc.ResponseTypeCode, oidc.ResponseModeQuery, answer, oidc.NewEncoder(), s.origin)
}

func (s *signIn) page(problem string) page {
	return page{Title: "Connect to your browser", App: s.Name, Destination: destination(s.RedirectURI), Match: s.Match, Problem: problem}
}

func renderFailure(w http.ResponseWriter, err error) {
	if errors.Is(err, kv.ErrNotFound) {
		page{Title: "This sign-in is over", Problem: "It has expired or has been answered. Go back to the app and connect again."}.render(w, http.StatusNotFound)
		return
	}
	page{Title: "The relay is busy", Problem: "Its store is not answering. Reload this page in a moment."}.render(w, http.StatusServiceUnavailable)
}
