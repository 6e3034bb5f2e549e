package window

import (
	"context"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// View names one of the window's views.
type View int

// The views, in the order of the sidebar. Landing stands for the one that suits the moment.
const (
	Landing View = iota
	GetStarted
	Profiles
	Workspaces
	NeedsYou
	Activity
	Agents
	Settings
)

// page is a view while it is shown.
type page struct {
	content kit.Object
	// draw brings the content up to date with the state.
	draw func()
}

// destination is a line of the sidebar. open gets a context that ends when the person leaves.
type destination struct {
	view  View
	glyph kit.Glyph
	title string
	open  func(ctx context.Context) page
}

func (ui *UI) destinations() []destination {
	return []destination{
		{GetStarted, kit.Flag, words.T("Get started"), ui.getStartedPage},
		{Profiles, kit.Person, words.T("Profiles"), ui.profilesPage},
		{Workspaces, kit.Browser, words.T("Workspaces"), ui.workspacesPage},
		{NeedsYou, kit.Bell, words.T("Needs you"), ui.needsYouPage},
		{Activity, kit.Pulse, words.T("Activity"), ui.activityPage},
		{Agents, kit.Agent, words.T("Agents"), ui.agentsPage},
		{Settings, kit.Sliders, words.T("Settings"), ui.settingsPage},
	}
}

// frame is the open window: the sidebar beside the current view.
type frame struct {
	ui                              *UI
	navigation, status, body, toast *kit.Slot

	current View
	page    page
	leave   context.CancelFunc
	// settingsTab outlasts the rebuilding that a change of theme brings.
	settingsTab int
	toasts      int
}

func (ui *UI) buildFrame(view View) {
	f := &frame{ui: ui, navigation: kit.NewSlot(), status: kit.NewSlot(), body: kit.NewSlot(), toast: kit.NewSlot(), leave: func() {}}
	if ui.frame != nil {
		f.leave, f.settingsTab = ui.frame.leave, ui.frame.settingsTab
	}
	ui.frame = f
	toast := container.NewBorder(nil, kit.Pad(20, 0, kit.Middle(520, f.toast)), nil, nil)
	main := container.NewBorder(nil, nil, f.sidebar(), nil, container.NewStack(f.body, toast))
	f.visit(view)
	ui.window.SetContent(container.NewStack(kit.Strut(960, 600), kit.Filled(kit.Backdrop, main)))
}

func (f *frame) visit(view View) {
	f.leave()
	ctx, leave := context.WithCancel(f.ui.ctx)
	f.current, f.leave = view, leave
	f.page = f.ui.destinations()[view-GetStarted].open(ctx)
	f.draw()
	f.body.Replace(f.page.content)
}

func (f *frame) draw() {
	f.drawSidebar()
	f.page.draw()
}

func (ui *UI) visiting(view View) func() { return func() { ui.Open(view) } }

// addShortcuts gives Ctrl+1 to Ctrl+7 to the views, and Ctrl+W to closing.
func (ui *UI) addShortcuts() {
	bind := func(key fyne.KeyName, action func()) {
		ui.window.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierControl}, func(fyne.Shortcut) {
			if ui.frame != nil && ui.window.Canvas().Overlays().Top() == nil {
				action()
			}
		})
	}
	for view := GetStarted; view <= Settings; view++ {
		bind(fyne.KeyName(strconv.Itoa(int(view))), ui.visiting(view))
	}
	bind(fyne.KeyW, ui.closeWindow)
}

// toast shows a message at the foot of the window. Good news goes by itself; a failure stays to be read.
func (ui *UI) toast(tone kit.Color, message string) {
	f := ui.frame
	if f == nil {
		return
	}
	f.toasts++
	shown, glyph := f.toasts, kit.Alert
	dismiss := func() {
		if f.toasts == shown {
			f.toast.Replace(nil)
		}
	}
	if tone == kit.Good {
		glyph = kit.Tick
		ui.after(ui.ctx, 6*time.Second, dismiss)
	}
	f.toast.Replace(kit.Notice(tone, glyph, message, kit.IconButton(kit.Cross, words.T("Close"), dismiss)))
}

// margin is the room at the sides of a view.
const margin = 28

// titled puts a view's title, purpose and main actions above its body.
func titled(title, purpose string, body kit.Object, actions ...kit.Object) kit.Object {
	head := append([]kit.Object{kit.Grow(kit.Column(2, kit.Title(title), kit.Muted(purpose)))}, actions...)
	return kit.Above(kit.Inset(22, margin, 18, margin, kit.Row(8, head...)), body)
}

// framed gives a body that scrolls by itself, such as a list, the view's margins.
func framed(body kit.Object) kit.Object { return kit.Inset(0, margin, 24, margin, body) }

// scrolled is a body that may be taller than the window.
func scrolled(body kit.Object) kit.Object { return container.NewVScroll(framed(body)) }
