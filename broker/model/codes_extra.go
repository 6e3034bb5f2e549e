package model

// Codes of the extra tools.
const (
	// NotYours means that a tab or a window belongs to the person, wholly or in part.
	NotYours         Code = "NOT_YOURS"
	BrowserRefused   Code = "BROWSER_REFUSED"
	FetchFailed      Code = "FETCH_FAILED"
	AlreadyRecording Code = "ALREADY_RECORDING"
	NotRecording     Code = "NOT_RECORDING"
)

// AdsPowerRefused carries AdsPower's own reason for not doing something.
const AdsPowerRefused Code = "ADSPOWER_REFUSED"
