package extra

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// window is a window that holds nothing but the session's own tabs.
type window struct {
	id browser.WindowID
	// named is the tab by which the call named it.
	named *Tab
	tabs  []*Tab
}

// ownWindows returns the windows of the named tabs, and fails if one holds anybody else's tab.
func (c *call) ownWindows() ([]window, error) {
	listed, err := c.listed()
	if err != nil {
		return nil, err
	}
	own := c.OwnTabs()
	var windows []window
	for _, named := range c.tabs {
		w := window{id: listed[named.id].Window, named: named}
		if w.id == "" {
			return nil, browser.ErrTabGone
		}
		if slices.ContainsFunc(windows, func(other window) bool { return other.id == w.id }) {
			continue
		}
		w.tabs = slices.DeleteFunc(slices.Clone(own), func(tab *Tab) bool { return listed[tab.id].Window != w.id })
		ours := ids(w.tabs)
		for id, info := range listed {
			if info.Window == w.id && !slices.Contains(ours, id) {
				return nil, model.Fail(model.NotYours,
					"The window of %s holds tabs that are not yours, so it stays as it is. Make your own with new_window.", named.ref)
			}
		}
		windows = append(windows, w)
	}
	return windows, nil
}

func eachOwnWindow(do func(*call, window, arrangeArgs) (string, error)) func(*call, arrangeArgs) (string, error) {
	return func(c *call, args arrangeArgs) (string, error) {
		windows, err := c.ownWindows()
		if err != nil {
			return "", err
		}
		return each(c, windows, func(w window) (string, error) { return do(c, w, args) })
	}
}

func newWindow(c *call, args arrangeArgs) (_ string, err error) {
	if args.URL != "" {
		if args.URL, err = c.Admit(c, args.URL); err != nil {
			return "", err
		}
	}
	info, err := c.Browser().OpenWindow(c)
	if err != nil {
		return "", err
	}
	tab, err := c.adopt(info, args.URL)
	if err != nil {
		return "", err
	}
	placed, err := placeWindow(c, window{id: info.Window, named: tab}, args)
	return "opened " + tab.ref + " in a new window\n" + placed, err
}

func hasBounds(args arrangeArgs) bool {
	return args.Left != nil || args.Top != nil || args.Width != 0 || args.Height != 0
}

// placeWindow replies with where the window is, since the system may not put it where it was told to.
func placeWindow(c *call, w window, args arrangeArgs) (string, error) {
	now, err := c.Browser().PlaceWindow(c, w.id, browser.Placement{})
	if hasBounds(args) {
		args.State = "normal"
	}
	// A window that is in the right state is not told so, which would give it the focus.
	if args.State != "" && args.State != now.State {
		for _, state := range []string{"normal", args.State} {
			if err == nil && now.State != state {
				now, err = c.changeState(w, state)
			}
		}
	}
	if err == nil && hasBounds(args) {
		now, err = c.Browser().PlaceWindow(c, w.id, browser.Placement{Left: args.Left, Top: args.Top, Width: args.Width, Height: args.Height})
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("the window of %s is %s, %dx%d at %d,%d",
		w.named.ref, now.State, now.Width, now.Height, valueOr(now.Left, 0), valueOr(now.Top, 0)), nil
}

// changeState waits for the window manager, which acts after the browser has answered.
func (c *call) changeState(w window, state string) (browser.Placement, error) {
	const patience, poll = 10 * time.Second, 25 * time.Millisecond
	now, err := c.Browser().PlaceWindow(c, w.id, browser.Placement{State: state})
	for deadline := time.Now().Add(patience); err == nil && now.State != state; {
		if time.Now().After(deadline) {
			return now, model.Fail(model.NotApplied, "The system left the window of %s %s. Work with it as it is.", w.named.ref, now.State)
		}
		time.Sleep(poll)
		now, err = c.Browser().PlaceWindow(c, w.id, browser.Placement{})
	}
	return now, err
}

func focusWindow(c *call, w window, _ arrangeArgs) (string, error) {
	return "focused the window of " + w.named.ref, c.Browser().ShowTab(c, w.named.id)
}

func closeWindow(c *call, w window, _ arrangeArgs) (string, error) {
	return "closed the window with " + refs(w.tabs), c.Browser().CloseTabs(c, ids(w.tabs)...)
}

type rect struct{ Left, Top, Width, Height int }

func tile(c *call, args arrangeArgs) (string, error) {
	windows, err := c.ownWindows()
	if err != nil {
		return "", err
	}
	var screen rect
	if args.Width == 0 || args.Height == 0 {
		if c.tab().emulated().viewport.width != 0 {
			return "", invalid("%s emulates a screen, so the real one is unknown. Give the width and height to tile.", c.tab().ref)
		}
		const workArea = "({left: screen.availLeft, top: screen.availTop, width: screen.availWidth, height: screen.availHeight})"
		if err := c.evaluate(c.tab(), evaluation{world: ownWorld, expression: workArea}, &screen); err != nil {
			return "", err
		}
	}
	area := rect{
		valueOr(args.Left, screen.Left), valueOr(args.Top, screen.Top), cmp.Or(args.Width, screen.Width), cmp.Or(args.Height, screen.Height),
	}
	cells := layOut(args.Layout, area, len(windows))
	return each(c, windows, func(w window) (string, error) {
		cell := cells[0]
		cells = cells[1:]
		return placeWindow(c, w, arrangeArgs{Left: &cell.Left, Top: &cell.Top, Width: cell.Width, Height: cell.Height})
	})
}

// layOut divides an area among n windows.
func layOut(layout string, area rect, n int) []rect {
	columns := int(math.Ceil(math.Sqrt(float64(n))))
	switch layout {
	case "columns":
		columns = n
	case "rows":
		columns = 1
	}
	width, height := area.Width/columns, area.Height/((n+columns-1)/columns)
	step := min(40, area.Width/(2*n), area.Height/(2*n))

	cells := make([]rect, n)
	for i := range cells {
		if layout == "cascade" {
			cells[i] = rect{area.Left + i*step, area.Top + i*step, area.Width - (n-1)*step, area.Height - (n-1)*step}
		} else {
			cells[i] = rect{area.Left + i%columns*width, area.Top + i/columns*height, width, height}
		}
	}
	return cells
}

func valueOr[T any](pointer *T, usual T) T {
	if pointer == nil {
		return usual
	}
	return *pointer
}
