package model

// Codes of the relay and of the link to it.
const (
	// NotForwarded means that the call certainly did not reach the desktop, so it may be sent again.
	NotForwarded     Code = "NOT_FORWARDED"
	RelayUnreachable Code = "RELAY_UNREACHABLE"
	PairingRefused   Code = "PAIRING_REFUSED"
	AlreadyPaired    Code = "ALREADY_PAIRED"
	RateLimited      Code = "RATE_LIMITED"
	// RelayInUse means that another program holds the relay's port or its store.
	RelayInUse Code = "RELAY_IN_USE"
)
