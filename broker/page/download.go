package page

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

// download is a file that the page began to download. Page.mu guards it.
type download struct {
	name  string
	ended bool
	err   error
}

const (
	// downloadGrace is how long after a call a download still counts as the agent's. Later ones are
	// the person's, and stay where the browser puts them.
	downloadGrace = 30 * time.Second
	// downloadPatience is how long a reply waits for a download that no step asked to save.
	downloadPatience = 2 * time.Second
	// downloadStart and downloadTimeout are how long a step with save_as waits for one to begin and to end.
	downloadStart   = 15 * time.Second
	downloadTimeout = 10 * time.Minute
)

// onDownload needs p.mu.
func (p *Page) onDownload(params gjson.Result) {
	if p.effects == nil && time.Since(p.lastActed) > downloadGrace {
		return
	}
	d := &download{name: Quote(clip(params.Get("suggestedFilename").Str, 200))}
	saveAs := ""
	if e := p.effects; e != nil {
		e.downloads, saveAs, e.saveAs = append(e.downloads, d), e.saveAs, ""
	}
	go func() {
		saved, err := p.keepDownload(params.Get("guid").Str, params.Get("url").Str, saveAs)
		p.update(func(*attachment) {
			d.ended, d.err = true, err
			if err == nil {
				p.addNews("downloaded " + saved)
			} else if saveAs == "" {
				p.addNews(fmt.Sprintf("the download of %s failed: %s", d.name, Escape(model.AsProblem(err).Message)))
			}
		})
	}()
}

// keepDownload waits for a download, has the Host move it, and says where it is.
func (p *Page) keepDownload(guid, url, saveAs string) (string, error) {
	ctx, cancel := context.WithTimeout(p.life, downloadTimeout)
	defer cancel()
	path, err := p.tab.Download(ctx, guid, url)
	if err != nil {
		return "", model.Fail(model.DownloadFailed, "The browser did not finish the download: %s. Try again.", Quote(err.Error()))
	}
	if path, err = p.host.KeepDownload(path, saveAs); err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s (%d bytes)", Escape(path), info.Size()), nil
}

// awaitDownloads gives the call's downloads a moment, so that a small one is in the reply.
func (s *settler) awaitDownloads(ctx context.Context) {
	s.p.waitUntil(ctx, downloadPatience, func(*attachment) bool { return !s.effects.downloadComing || len(s.effects.downloads) > 0 })
	running := func(d *download) bool { return !d.ended }
	if s.p.waitUntil(ctx, downloadPatience, func(*attachment) bool { return !slices.ContainsFunc(s.effects.downloads, running) }) {
		return
	}
	s.p.update(func(*attachment) {
		for _, d := range s.effects.downloads {
			if running(d) {
				s.p.addNews("still downloading " + d.name)
			}
		}
	})
}

// clickToDownload clicks, and waits until the download that this starts is stored.
func (r *run) clickToDownload(ctx context.Context) error {
	var earlier int
	r.p.update(func(*attachment) { r.effects.saveAs, earlier = r.step.SaveAs, len(r.effects.downloads) })
	defer r.p.update(func(*attachment) { r.effects.saveAs = "" })
	if err := r.clickAt(ctx, r.locate); err != nil {
		return err
	}
	began, err := r.waitFor(ctx, timeoutOf(r.step, downloadStart), func(*attachment) bool { return len(r.effects.downloads) > earlier })
	if err != nil {
		return err
	}
	if !began {
		return model.Fail(model.DownloadFailed, "The click arrived, but started no download in this tab. See what changed below.")
	}
	_, err = r.waitFor(ctx, downloadTimeout, func(*attachment) bool { return r.effects.downloads[earlier].ended })
	if err != nil {
		return err
	}
	return inspectState(r.p, func(*attachment) error { return r.effects.downloads[earlier].err })
}
