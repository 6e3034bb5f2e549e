package model

// Version is the product's version. A release build sets it with -ldflags -X.
var Version = "0.1.0"

// ContractVersion is the version of the broker tools' contract.
const ContractVersion = "2"

// MaxMessageBytes bounds one message on any of our links.
const MaxMessageBytes = 64 << 20
