package direct

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

func (b *Browser) downloadProgressed(params json.RawMessage) {
	progress := gjson.ParseBytes(params)
	if progress.Get("state").Str != "inProgress" {
		b.downloads.keep(progress.Get("guid").Str, browser.NewReply()).Settle(params, nil)
	}
}

func (t *tab) Download(ctx context.Context, guid, _ string) (string, error) {
	ctx, cancel := t.b.whileConnected(ctx)
	defer cancel()
	ending, err := t.b.downloads.keep(guid, browser.NewReply()).Wait(ctx)
	if err != nil {
		return "", context.Cause(ctx)
	}
	if gjson.GetBytes(ending, "state").Str != "completed" {
		return "", model.Fail(model.DownloadFailed, "The download failed or was cancelled. Start it again.")
	}
	path := gjson.GetBytes(ending, "filePath").Str
	if path == "" {
		return "", model.Fail(model.Unsupported,
			"The download is in the browser's own downloads folder, but this version of the browser does not tell its path. Update the browser.")
	}
	return path, nil
}

// whileConnected returns a context that also ends with the connection, with that as its cause.
func (b *Browser) whileConnected(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		select {
		case <-b.done:
			cancel(browser.ErrDisconnected)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
