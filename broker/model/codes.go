package model

// Codes that any call can end with.
const (
	InvalidArgument     Code = "INVALID_ARGUMENT"
	InternalError       Code = "INTERNAL_ERROR"
	PayloadTooLarge     Code = "PAYLOAD_TOO_LARGE"
	IdempotencyConflict Code = "IDEMPOTENCY_CONFLICT"
	OutcomeUnknown      Code = "OUTCOME_UNKNOWN"
	Interrupted         Code = "INTERRUPTED"
	Unsupported         Code = "UNSUPPORTED"
	Timeout             Code = "TIMEOUT"
	Unauthorized        Code = "UNAUTHORIZED"
	BrokerNotRunning    Code = "BROKER_NOT_RUNNING"
	BrokerRunning       Code = "BROKER_RUNNING"
	BrokerNotReady      Code = "BROKER_NOT_READY"
	BrokerBusy          Code = "BROKER_BUSY"
	StorageFailed       Code = "STORAGE_FAILED"
	CursorInvalid       Code = "CURSOR_INVALID"
	RequestNotFound     Code = "REQUEST_NOT_FOUND"
	NotFound            Code = "NOT_FOUND"
)

// Codes about what a call names.
const (
	ProfileNotFound     Code = "PROFILE_NOT_FOUND"
	ProfileAmbiguous    Code = "PROFILE_AMBIGUOUS"
	ProfileForbidden    Code = "PROFILE_FORBIDDEN"
	ProfileActiveWork   Code = "PROFILE_HAS_ACTIVE_WORK"
	ProfileQueueFull    Code = "PROFILE_QUEUE_FULL"
	ProfileQueueTimeout Code = "PROFILE_QUEUE_TIMEOUT"
	ExtensionTimeout    Code = "PROFILE_EXTENSION_TIMEOUT"
	EndpointUnavailable Code = "ENDPOINT_UNAVAILABLE"
	WorkspaceNotFound   Code = "WORKSPACE_NOT_FOUND"
	WorkspaceNotOwned   Code = "WORKSPACE_NOT_OWNED"
	WorkspaceTerminated Code = "WORKSPACE_TERMINATED"
	TabNotFound         Code = "TAB_NOT_FOUND"
	TabClosed           Code = "TAB_CLOSED"
	TabHeld             Code = "TAB_HELD"
	TabCreationFailed   Code = "TAB_CREATION_FAILED"
)

// Codes by which the person's rules and answers stop a call.
const (
	Denied         Code = "DENIED"
	NoAnswer       Code = "NO_ANSWER"
	Paused         Code = "PAUSED"
	EndpointKilled Code = "ENDPOINT_KILLED"
	HandedOver     Code = "HANDED_OVER"
	Challenge      Code = "CHALLENGE"
	ReadOnly       Code = "READ_ONLY"
	SiteBlocked    Code = "SITE_BLOCKED"
	URLNotAllowed  Code = "URL_NOT_ALLOWED"
	FileNotAllowed Code = "FILE_NOT_ALLOWED"
	FileNotFound   Code = "FILE_NOT_FOUND"
)
