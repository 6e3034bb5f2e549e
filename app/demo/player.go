package demo

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

const gifName = "demo.gif"

// plan is what the agent does with the form. Like a real one, it takes the refs from the first reply.
var plan = []struct{ do, role, name, text string }{
	{"fill", "textbox", "Meeting", "Quarterly planning"},
	{"fill", "textbox", "Email", "team@example.com"},
	{"select", "combobox", "Room", "Greenhouse"},
	{"fill", "spinbutton", "People", "8"},
	{"check", "checkbox", "Projector", ""},
	{"click", "button", "Book room", ""},
}

type player struct {
	Options
	session  *client.Session
	exchange string
}

func (p player) play(ctx context.Context, url string) error {
	page, err := p.call(ctx, "browser_open", model.OpenArgs{URL: url})
	if err != nil {
		return err
	}
	act := model.ActArgs{Tab: page.Tab.Ref}
	for _, planned := range plan {
		step := model.Step{Do: planned.do}
		if step.Ref, err = page.Ref(planned.role, planned.name); err != nil {
			return err
		}
		if planned.text != "" {
			step.Text = &planned.text
		}
		act.Steps = append(act.Steps, step)
	}
	if p.Paced {
		if _, err := p.session.Call(ctx, "browser_tabs", model.TabsArgs{Action: "show", Tabs: []string{act.Tab}}); err != nil {
			return err
		}
	}
	if p.GIF != "" {
		return p.record(ctx, act)
	}
	p.linger(ctx)
	if _, err = p.call(ctx, "browser_act", act); err == nil {
		p.linger(ctx)
	}
	return err
}

// record puts a wait before each step, since they would otherwise all fall between two frames.
func (p player) record(ctx context.Context, act model.ActArgs) error {
	var slowed []model.Step
	for _, step := range act.Steps {
		slowed = append(slowed, model.Step{Do: "wait", MS: 600}, step)
	}
	act.Steps = append(slowed, model.Step{Do: "wait", MS: 2000})
	if _, err := p.session.Call(ctx, "browser_record", model.RecordArgs{Action: "start_gif", Tab: act.Tab, Width: 900}); err != nil {
		return err
	}
	if _, err := p.call(ctx, "browser_act", act); err != nil {
		return err
	}
	if _, err := p.session.Call(ctx, "browser_record", model.RecordArgs{Action: "stop_gif", Tab: act.Tab, SaveAs: gifName}); err != nil {
		return err
	}
	gif, err := os.ReadFile(filepath.Join(p.exchange, gifName))
	if err == nil {
		err = home.WriteFile(p.GIF, gif, 0o644)
	}
	if err != nil {
		return model.Fail(model.StorageFailed, "Cannot save the recording as %s: %v. Choose another place.", p.GIF, err)
	}
	return nil
}

func (p player) call(ctx context.Context, tool string, args any) (client.Reply, error) {
	encoded, _ := json.Marshal(args)
	start := time.Now()
	reply, err := p.session.Call(ctx, tool, args)
	if err == nil {
		p.OnCall(Call{Tool: tool, Arguments: encoded, Reply: reply.Text, Took: time.Since(start)})
	}
	return reply, err
}

func (p player) linger(ctx context.Context) {
	if p.Paced {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
