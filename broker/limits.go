package broker

import (
	"slices"
	"time"
)

// Bounds on what is held at once.
const (
	maxQueued           = 1024
	maxQueuedPerProfile = 256
	maxLaunches         = 3
	maxWaitingLaunches  = 32
	maxTabsPerSession   = 200
	maxLapsedTabs       = 200
	maxSessionsByClient = 20_000
	maxTokensByClient   = 1000
	maxClients          = 1000
	maxProfilesByClient = 1000
	maxAskedByClient    = 250
	maxFinishedInMemory = 256
	maxClosedTabs       = 1000
	maxEndedWorkspaces  = 500
	maxLapsedSessions   = 2000
	maxNewsPerTab       = 20
	maxChatEntries      = 200
	maxQueryLength      = 8192
)

// How long things last.
const (
	// sessionLife is how long a disconnected session keeps its leases after its last call.
	sessionLife = 10 * time.Minute
	// lapsedLife is how long lapsed tabs and sessions, and ended workspaces, are kept.
	lapsedLife = 24 * time.Hour
	// restAfter is how long an idle tab stays attached. Its logs are collected only while it is.
	restAfter  = 2 * time.Minute
	workingFor = 5 * time.Second
	// answerTimeout is how long a question waits for the person.
	answerTimeout = 10 * time.Minute
	// reconnectGrace is longer than the 30 s alarm that wakes a sleeping extension.
	reconnectGrace = 35 * time.Second
	// returnWait is how long we wait for an extension where we can do without it.
	returnWait     = 5 * time.Second
	launchTimeout  = 2 * time.Minute
	commandTimeout = 2 * time.Minute
	choreTimeout   = 30 * time.Second
	// retryPause lets a broken connection be noticed before the next try.
	retryPause = 20 * time.Millisecond
	closeGrace = 2 * time.Second
)

// appendWithin appends to a list that keeps only its newest items.
func appendWithin[T any](list []T, item T, limit int) []T {
	return append(slices.Delete(list, 0, max(0, len(list)-limit+1)), item)
}
