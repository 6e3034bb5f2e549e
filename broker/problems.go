package broker

import (
	"context"
	"errors"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// browserProblem words a driver's error for an agent. It passes nil and Problems on.
func browserProblem(err error) error {
	if _, worded := errors.AsType[*model.Problem](err); worded || err == nil {
		return err
	}
	switch {
	case errors.Is(err, browser.ErrTabGone):
		return model.Fail(model.TabClosed, "The tab has closed. Open another.")
	case errors.Is(err, browser.ErrUnsupported):
		return model.Fail(model.Unsupported, "This needs the Tabwarden extension in the profile. Use another profile, or do without.")
	case errors.Is(err, browser.ErrNotSent):
		return model.Fail(model.EndpointUnavailable, "The browser is not connected, so nothing was done. Try again.")
	case errors.Is(err, browser.ErrDisconnected), errors.Is(err, browser.ErrDetached):
		return model.Fail(model.OutcomeUnknown, "The connection to the browser broke during the call. Look at the result before repeating it.")
	case errors.Is(err, context.DeadlineExceeded):
		return model.Fail(model.Timeout, "The browser did not answer in time. Look at the result before repeating the call.")
	}
	return err
}
