// Package model holds the nouns and problem codes that every other package shares.
package model

import (
	"errors"
	"fmt"
)

// Code names a kind of failure. Agents and scripts match on it, so codes never change.
type Code string

// Problem is a failure that an agent or a person can act on.
type Problem struct {
	Code Code `json:"code"`
	// Message says what happened and then what to do next, in whole sentences.
	Message string `json:"message"`
}

// Fail makes a Problem. The text says what happened and then what to do next.
func Fail(code Code, format string, args ...any) *Problem {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Message }

// AsProblem finds the Problem in err. Any other error is a fault of ours and becomes INTERNAL_ERROR.
func AsProblem(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	return Fail(InternalError, "%v. Run tabwarden doctor if it happens again.", err)
}

// HasCode reports whether err is a Problem with that code.
func HasCode(err error, code Code) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && problem.Code == code
}
