package model

// ProfileKind says who starts a profile's browser and how we reach it.
type ProfileKind string

// The kinds of profile.
const (
	// Managed is a browser that we launch on a data folder of our own.
	Managed ProfileKind = "managed"
	// Personal is a browser that the person started, with our extension in it.
	Personal ProfileKind = "personal"
	// AdsPower is a profile of the AdsPower app.
	AdsPower ProfileKind = "adspower"
	// Attached is any browser with a debugging endpoint.
	Attached ProfileKind = "attached"
)

// ProfileState is the state of a profile's browser.
type ProfileState string

// The states of a profile. Running means connected and usable.
const (
	Stopped  ProfileState = "stopped"
	Starting ProfileState = "starting"
	Running  ProfileState = "running"
	Stopping ProfileState = "stopping"
)
