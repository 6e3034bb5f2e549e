package model

// Codes of the doctor.
const (
	HomeUnusable      Code = "HOME_UNUSABLE"
	ConfigInvalid     Code = "CONFIG_INVALID"
	ExtensionUnusable Code = "EXTENSION_FILES_UNUSABLE"
)
