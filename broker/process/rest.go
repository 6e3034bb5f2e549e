package process

import "runtime/debug"

// Rest gives back what an idle process has no use for: free heap, and the pages that only its start
// or its last work touched.
func Rest() {
	debug.FreeOSMemory()
	releasePages()
}
