package model

// Codes of the command line and the doctor.
const (
	AlreadyRunning    Code = "ALREADY_RUNNING"
	HomeUnusable      Code = "HOME_UNUSABLE"
	ConfigInvalid     Code = "CONFIG_INVALID"
	ExtensionUnusable Code = "EXTENSION_FILES_UNUSABLE"
)
