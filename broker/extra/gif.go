package extra

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"math"
	"sync"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

const (
	maxGIFFrames = 1500
	// maxGIFPixels bounds a recording's memory, at a byte for each pixel that it keeps.
	maxGIFPixels   = 128 << 20
	captureTimeout = 10 * time.Second

	// A GIF's delays are in hundredths of a second, and players slow down any under two.
	centisecond = 10 * time.Millisecond
	leastDelay  = 2
	actionDelay = 100
	endDelay    = 200
)

type gifRecorder struct {
	tab       *Tab
	halt      func(error)
	perAction bool
	interval  time.Duration
	maxWidth  int

	// mu is held for a whole capture, which keeps the frames in order.
	mu      sync.Mutex
	film    gif.GIF
	pixels  int
	lastPNG []byte
	last    *image.RGBA
	lastAt  time.Time
}

func startGIF(c *call, args recordArgs, halt func(error)) (recorder, error) {
	g := &gifRecorder{
		tab: c.tab(), halt: halt, perAction: args.PerAction, maxWidth: cmp.Or(args.Width, 1280),
		interval: time.Duration(float64(time.Second) / cmp.Or(args.FPS, 5)),
	}
	return g, g.capture(c)
}

func gifFrame(c *call, _ recordArgs) (string, error) {
	r, err := c.tab().requireRecording(gifKind)
	if err != nil {
		return "", err
	}
	if r.Err() != nil {
		return "", model.Fail(model.NotRecording, "The recording ended because %v. Save it with stop_gif.", context.Cause(r))
	}
	if err := r.recorder.(*gifRecorder).capture(c); err != nil {
		return "", err
	}
	return "captured", nil
}

func (g *gifRecorder) run(ctx context.Context) {
	if !g.perAction {
		ticker := time.NewTicker(g.interval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			select {
			case <-ticker.C:
				// A frame that is missed, as during a navigation, only makes the one before it last longer.
				_ = g.capture(ctx)
			case <-ctx.Done():
			}
		}
	}
	<-ctx.Done()
	if errors.Is(context.Cause(ctx), onRequest) {
		_ = g.capture(context.WithoutCancel(ctx))
	}
}

// capture adds what the tab shows now, if that has changed.
func (g *gifRecorder) capture(ctx context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	unreadable := model.Fail(model.Paused, "%s may not be seen now. Try again when it may.", g.tab.ref)
	if !g.tab.readable() {
		return unreadable
	}
	var shot struct{ Data []byte }
	var at time.Time
	if err := g.tab.page.WithoutSecrets(ctx, page.InMotion, func() error {
		at = time.Now()
		return g.tab.sendWithin(ctx, captureTimeout, "Page.captureScreenshot", object{"format": "png", "optimizeForSpeed": true}, &shot)
	}); err != nil {
		return err
	}
	if !g.tab.readable() {
		return unreadable
	}
	if bytes.Equal(shot.Data, g.lastPNG) {
		return nil
	}
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return err
	}
	g.lastPNG = shot.Data
	g.add(picture, at)
	return nil
}

func (g *gifRecorder) add(picture image.Image, at time.Time) {
	canvas := shrunk(picture.Bounds(), g.maxWidth)
	if g.last != nil {
		canvas = g.last.Rect
	}
	now := fit(picture, canvas)
	frame := difference(g.last, now)
	if frame == nil {
		return
	}
	if n := len(g.film.Delay); n > 0 {
		g.film.Delay[n-1] = actionDelay
		if !g.perAction {
			g.film.Delay[n-1] = min(max(int(at.Sub(g.lastAt)/centisecond), leastDelay), math.MaxUint16)
		}
	}
	g.film.Image = append(g.film.Image, frame)
	g.film.Delay = append(g.film.Delay, endDelay)
	g.film.Disposal = append(g.film.Disposal, gif.DisposalNone)
	g.last, g.lastAt = now, at
	if g.pixels += len(frame.Pix); g.pixels >= maxGIFPixels || len(g.film.Image) >= maxGIFFrames {
		g.halt(full)
	}
}

func (g *gifRecorder) write(_ *call, w io.Writer) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var length time.Duration
	for _, delay := range g.film.Delay {
		length += time.Duration(delay) * centisecond
	}
	summary := fmt.Sprintf("%s, %dx%d, %.1f s", count(len(g.film.Image), "frame"), g.last.Rect.Dx(), g.last.Rect.Dy(), length.Seconds())
	return summary, gif.EncodeAll(w, &g.film)
}
