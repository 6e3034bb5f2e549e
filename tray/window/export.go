package window

import (
	"bytes"
	"context"
	"path/filepath"
	"time"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/page/csvfile"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// exportActivity saves every event that the filter selects, not only those on the screen.
func (ui *UI) exportActivity(filter control.Filter) {
	dialog := desktop.Dialog{Kind: desktop.SaveFile, Title: words.T("Export the activity"), Text: "tabwarden-activity-" + time.Now().Format(time.DateOnly) + ".csv"}
	var saved string
	ui.start(ui.choosing(dialog, func(path string) job {
		saved = path
		return func(ctx context.Context) error { return writeActivity(ctx, ui.broker, filter, path) }
	}), func(err error) {
		if ui.complain(err); err == nil && saved != "" {
			ui.toast(kit.Good, words.T("Saved to %s", words.Clip(filepath.Base(saved), 80)))
		}
	})
}

func writeActivity(ctx context.Context, broker *client.Client, filter control.Filter, path string) error {
	rows := [][]string{{words.T("Time"), words.T("Agent"), words.T("Profile"), words.T("Kind"), words.T("Site"), words.T("Details"), words.T("Outcome")}}
	for filter.Limit = maxEvents; ; {
		events, err := client.Do(ctx, broker, control.Audit, filter)
		if err != nil {
			return err
		}
		if len(events) == 0 {
			break
		}
		for _, e := range events {
			rows = append(rows, []string{e.At.Local().Format(time.DateTime), e.Client, e.Profile, e.Kind, e.Site, e.Detail, e.Outcome})
			filter.Before = e.ID
		}
	}
	var file bytes.Buffer
	if err := csvfile.Write(&file, rows); err != nil {
		return err
	}
	return home.WriteFile(path, file.Bytes(), 0o600)
}
