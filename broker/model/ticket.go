package model

// TicketState is how far a call has got.
type TicketState string

// A ticket goes from Queued through Running to exactly one of the three endings.
const (
	TicketQueued    TicketState = "queued"
	TicketRunning   TicketState = "running"
	TicketSucceeded TicketState = "succeeded"
	TicketFailed    TicketState = "failed"
	TicketUncertain TicketState = "uncertain"
)

// Permission is what a call needs of the person's grant.
type Permission int

// The permissions. Scripts and data each include plain use.
const (
	MayUse Permission = iota
	MayScript
	MayReadData
)
