package page

import (
	"context"
	"errors"

	"tabwarden/broker/model"
)

// coverSecrets greys out the secrets of a frame and of those in it, until the script is told to uncover them.
func (s *shot) coverSecrets(ctx context.Context, f *frame, beyondViewport bool) error {
	var here struct {
		Covered, Unpainted bool
		Frames             []int
	}
	err := s.p.call(ctx, f, &here, "coverSecrets", beyondViewport)
	// A call that failed may have covered something all the same.
	s.mayHaveCovered = s.mayHaveCovered || here.Covered || err != nil
	s.covered = s.covered || here.Covered
	if err != nil {
		return err
	}
	// A picture waits for the top frame, but takes another process's frame as it was last painted.
	if here.Unpainted && f != topFrame {
		return errUnresponsive
	}
	for _, key := range here.Frames {
		child, err := s.p.child(ctx, f, key)
		if err == nil {
			err = s.coverSecrets(ctx, child, false)
		}
		switch {
		case model.HasCode(err, model.SiteBlocked) || errors.Is(err, errUnresponsive):
			// What may not be read may not be seen, and a frame that does not answer may hold anything.
			s.covered, s.mayHaveCovered = true, true
			err = s.p.call(ctx, f, nil, "coverFrame", key)
		case err != nil && unreadable(err) != "":
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
