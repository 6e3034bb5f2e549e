package cli

import (
	"context"
	"encoding/json"
	"strings"

	"tabwarden/broker/client"
	"tabwarden/broker/model"
)

// outcome is a call's ending as --json prints it.
type outcome struct {
	Tool  string         `json:"tool"`
	Error *model.Problem `json:"error,omitempty"`
	client.Reply
	// Tabs are those that browser_tabs listed.
	Tabs []client.Tab `json:"tabs,omitempty"`
	// Value is the body, where the tool replies with JSON.
	Value json.RawMessage `json:"value,omitempty"`
	// File is where a screenshot was written.
	File string `json:"file,omitempty"`
}

func newOutcome(tool string, reply client.Reply, err error) outcome {
	result := outcome{Tool: tool, Reply: reply}
	if err != nil {
		result.Error = asProblem(err)
	}
	if tool == "browser_tabs" {
		result.Tabs = reply.Tabs()
	}
	// A page's own text may happen to be JSON too, but that is not a value.
	if tool != "browser_read" && json.Valid([]byte(reply.Body)) {
		result.Value = json.RawMessage(reply.Body)
	}
	return result
}

func (o outcome) exit() error {
	if o.Error != nil {
		return shown(exitCode(o.Error.Code))
	}
	return nil
}

// run calls a tool and prints its reply.
func (s *shell) run(ctx context.Context, tool string, args arguments) error {
	reply, err := s.call(ctx, tool, args)
	return s.showOutcome(newOutcome(tool, reply, err))
}

func (s *shell) showOutcome(o outcome) error {
	s.show(o, func() {
		switch {
		case o.Error != nil && o.Text == "":
			s.remark("%v", o.Error)
		case o.Error != nil:
			s.remark("%s", o.Text)
		default:
			s.say("%s", strings.TrimSuffix(o.Text, "\n")+when(o.File != "", "\nsaved "+o.File))
		}
		if len(o.Images) > 0 {
			s.remark("The reply holds an image. tabwarden shot saves one, and --json prints it.")
		}
	})
	return o.exit()
}

// runForBody is run for results that scripts capture: only the body goes to standard output.
func (s *shell) runForBody(ctx context.Context, tool string, args arguments) error {
	reply, err := s.call(ctx, tool, args)
	if err != nil || s.json {
		return s.showOutcome(newOutcome(tool, reply, err))
	}
	s.say("%s", reply.Body)
	s.showNews(reply)
	return nil
}

func (s *shell) showNews(reply client.Reply) {
	for _, news := range reply.News {
		s.remark("! %s", news)
	}
}
