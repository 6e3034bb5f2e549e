package process

import "runtime"

// RunAsPump suits the runtime to a process that only passes messages on. With a second processor,
// the scheduler would spin on it after each message, taking it from the browser.
func RunAsPump() { runtime.GOMAXPROCS(1) }
