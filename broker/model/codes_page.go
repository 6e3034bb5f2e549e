package model

// Codes of the page engine. docs/pages.md explains each.
const (
	StaleRef         Code = "STALE_REF"
	StaleObservation Code = "STALE_OBSERVATION"
	TargetNotFound   Code = "TARGET_NOT_FOUND"
	TargetAmbiguous  Code = "TARGET_AMBIGUOUS"
	NotVisible       Code = "NOT_VISIBLE"
	NotEnabled       Code = "NOT_ENABLED"
	NotEditable      Code = "NOT_EDITABLE"
	NotStable        Code = "NOT_STABLE"
	Covered          Code = "COVERED"
	WrongElement     Code = "WRONG_ELEMENT"
	OptionNotFound   Code = "OPTION_NOT_FOUND"
	NotApplied       Code = "NOT_APPLIED"
	DialogOpen       Code = "DIALOG_OPEN"
	NoDialog         Code = "NO_DIALOG"
	NavigationFailed Code = "NAVIGATION_FAILED"
	DownloadFailed   Code = "DOWNLOAD_FAILED"
	ScriptError      Code = "SCRIPT_ERROR"
	TabCrashed       Code = "TAB_CRASHED"
	PageUnresponsive Code = "PAGE_UNRESPONSIVE"
	ForeignFrame     Code = "FOREIGN_FRAME"
	NotDebuggable    Code = "NOT_DEBUGGABLE"
)
