package model

// Codes that only the broker tools give.
const (
	InsufficientEndpoints Code = "INSUFFICIENT_ELIGIBLE_ENDPOINTS"
	TakeoverMismatch      Code = "TAKEOVER_BINDING_MISMATCH"
	ControlRaceLost       Code = "CONTROL_RACE_LOST"
	TerminationFailed     Code = "TERMINATION_FAILED"

	CursorOutage  Code = "CURSOR_INVALIDATED_BY_OUTAGE"
	CursorExpired Code = "CURSOR_EXPIRED"

	RequestNotTerminal   Code = "REQUEST_NOT_TERMINAL"
	RequestNotPaused     Code = "REQUEST_NOT_PAUSED"
	ResolutionNotAllowed Code = "REQUEST_RESOLUTION_NOT_ALLOWED"
	ResolutionRaceLost   Code = "REQUEST_RESOLUTION_RACE_LOST"
	RequestInvalidated   Code = "REQUEST_INVALIDATED_BY_CONTROL"

	EndpointNotFound  Code = "ENDPOINT_NOT_FOUND"
	EndpointNotKilled Code = "ENDPOINT_NOT_KILLED"
	OwnershipFrozen   Code = "ENDPOINT_OWNERSHIP_FROZEN"

	WindowNotFound       Code = "WINDOW_NOT_FOUND"
	WindowMismatch       Code = "WINDOW_ENDPOINT_MISMATCH"
	WindowUnavailable    Code = "WINDOW_UNAVAILABLE"
	TabWorkspaceMismatch Code = "TAB_WORKSPACE_MISMATCH"

	CDPSessionNotFound   Code = "CDP_SESSION_NOT_FOUND"
	CDPSessionOutOfScope Code = "CDP_SESSION_OUT_OF_SCOPE"
	CDPMethodUnsupported Code = "CDP_METHOD_UNSUPPORTED_BY_EXTENSION"
	CDPMethodOutOfScope  Code = "CDP_METHOD_OUTSIDE_MANAGED_TAB_SCOPE"
)
