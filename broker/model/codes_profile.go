package model

// Codes about starting and stopping a managed profile's browser.
const (
	ProfileInUse              Code = "PROFILE_IN_USE"
	ProfilePathInvalid        Code = "PROFILE_PATH_INVALID"
	ProfileRuntimeMissing     Code = "PROFILE_RUNTIME_MISSING"
	ProfileRuntimeInvalid     Code = "PROFILE_RUNTIME_INVALID"
	ProfileRuntimeUnsupported Code = "PROFILE_RUNTIME_UNSUPPORTED"
	ProfileStartFailed        Code = "PROFILE_START_FAILED"
	ProfileStartTimeout       Code = "PROFILE_START_TIMEOUT"
	ProfileStopTimeout        Code = "PROFILE_STOP_TIMEOUT"
	ProfileOperationFailed    Code = "PROFILE_OPERATION_FAILED"
)

// Codes for the hops by which a browser finds the native host.
const (
	HostNotRegistered   Code = "HOST_NOT_REGISTERED"
	HostManifestInvalid Code = "HOST_MANIFEST_INVALID"
	HostMissing         Code = "HOST_MISSING"
	HostWrongExtension  Code = "HOST_WRONG_EXTENSION"
	HostOtherHome       Code = "HOST_OTHER_HOME"
)
