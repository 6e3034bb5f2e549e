package page

import (
	"context"
)

// Gate is something in a page that only the person can get past.
type Gate int

// The gates.
const (
	NoGate Gate = iota
	// LoginGate is a visible password field.
	LoginGate
	// ChallengeGate is a human-verification challenge.
	ChallengeGate
)

// Gate reports what the page is waiting for.
func (p *Page) Gate(context.Context) (Gate, error) { return NoGate, nil }
