package screen

/*
#cgo LDFLAGS: -lX11
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

static void decline_focus(Display *display, Window window) {
	long never = 0;
	XChangeProperty(display, window, XInternAtom(display, "_NET_WM_USER_TIME", False),
		XA_CARDINAL, 32, PropModeReplace, (unsigned char *)&never, 1);
}

static void move_corner_to(Display *display, Window window, int right, int bottom) {
	// Without this hint, the window manager first shows the window at a place of its own choosing.
	XSizeHints hints = {0};
	long given;
	XGetWMNormalHints(display, window, &hints, &given);
	hints.flags |= USPosition;
	XSetWMNormalHints(display, window, &hints);

	XWindowAttributes inside;
	XGetWindowAttributes(display, window, &inside);
	XMoveWindow(display, window, right - inside.width, bottom - inside.height);
	XFlush(display);
}
*/
import "C"

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func display() *C.Display { return (*C.Display)(unsafe.Pointer(glfw.GetX11Display())) }

// restore has nothing to add under X11, where asking for the focus brings back a minimised window.
func restore(uintptr) {}

// declineFocus tells the window manager, which focuses each new window, not to focus this one.
func declineFocus(window uintptr) { C.decline_focus(display(), C.Window(window)) }

func moveCornerTo(window uintptr, right, bottom int) {
	C.move_corner_to(display(), C.Window(window), C.int(right), C.int(bottom))
}
