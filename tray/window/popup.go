package window

import (
	"slices"

	"fyne.io/fyne/v2"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

const popupWidth = 420

// popup is the small window that asks. It shows one request at a time, and pages through the others.
type popup struct {
	ui *UI
	// window and request are nil while nothing is asked.
	window  fyne.Window
	request *request
	pager   *kit.Slot
	// putOff holds the requests that waited when the person closed the pop-up.
	putOff []control.Confirmation
}

func indexOf(confirmations []control.Confirmation, ref string) int {
	return slices.IndexFunc(confirmations, func(c control.Confirmation) bool { return c.Ref == ref })
}

func (p *popup) waiting() []control.Confirmation {
	return slices.DeleteFunc(slices.Clone(p.ui.state.Confirmations), func(c control.Confirmation) bool { return indexOf(p.putOff, c.Ref) >= 0 })
}

func (p *popup) draw() {
	waiting := p.waiting()
	switch {
	case len(waiting) == 0:
		p.close()
	case p.request == nil || indexOf(waiting, p.request.Ref) < 0:
		p.show(waiting[0])
	case p.drawPager():
		p.fit()
	}
}

func (p *popup) rebuild() {
	if p.request != nil {
		p.show(p.request.Confirmation)
	}
}

func (p *popup) close() {
	if p.window != nil {
		p.window.Close()
	}
	p.window, p.request = nil, nil
}

func (p *popup) later() {
	p.putOff = p.ui.state.Confirmations
	p.close()
}

func (p *popup) moveToWindow() {
	p.later()
	p.ui.Open(NeedsYou)
}

func (p *popup) show(c control.Confirmation) {
	p.request, p.pager = p.ui.newRequest(c, false, p.fit), kit.NewSlot()
	p.drawPager()
	content := kit.Width(popupWidth, kit.Filled(kit.Surface, kit.Column(0, p.pager, kit.Pad(18, 18, p.request.content))))
	size := kit.Fit(content, popupWidth)
	if p.window != nil {
		p.window.SetContent(content)
		p.fit()
		return
	}
	p.window = p.ui.app.NewWindow(words.T("Tabwarden needs you"))
	p.window.SetPadded(false)
	p.window.SetFixedSize(true)
	p.window.SetCloseIntercept(p.later)
	p.window.SetContent(content)
	p.window.Resize(size)
	p.request.settle()
	p.ui.system.ShowPopup(p.window)
}

// fit follows a change of the content's height.
func (p *popup) fit() {
	if p.window == nil {
		return
	}
	p.request.settle()
	p.window.Content().Refresh()
	p.window.Resize(kit.Fit(p.window.Content(), popupWidth))
	p.ui.system.PlacePopup(p.window)
}

// drawPager reports whether the pager has come or gone.
func (p *popup) drawPager() bool {
	waiting, before := p.waiting(), p.pager.MinSize().Height
	at := indexOf(waiting, p.request.Ref)
	turning := func(by int) func() {
		return func() {
			now := p.waiting()
			p.show(now[(indexOf(now, p.request.Ref)+by+len(now))%len(now)])
		}
	}
	p.pager.Draw([]int{at, len(waiting)}, func() kit.Object {
		return kit.If(len(waiting) > 1, kit.Filled(kit.Sunken, kit.Inset(4, 8, 4, 18, kit.Row(0,
			kit.Grow(kit.Strong(words.T("Request %d of %d", at+1, len(waiting)))),
			kit.NewButton(words.T("See all"), p.moveToWindow).Quiet(),
			kit.IconButton(kit.Previous, words.T("Previous"), turning(-1)),
			kit.IconButton(kit.Next, words.T("Next"), turning(+1))))))
	})
	return p.pager.MinSize().Height != before
}
