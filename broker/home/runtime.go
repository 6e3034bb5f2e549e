package home

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

const runtimeFile = "runtime.json"

// Runtime is runtime.json: where the running broker listens. After a crash it is stale.
type Runtime struct {
	SchemaVersion int       `json:"schemaVersion"`
	InstanceRef   string    `json:"instanceRef"`
	ProcessID     int       `json:"processId"`
	StartedAt     time.Time `json:"startedAt"`
	// Address is the listener's host and port.
	Address      string `json:"address"`
	MCPURL       string `json:"mcpUrl"`
	RelayURL     string `json:"relayUrl"`
	DatabasePath string `json:"databasePath"`
	// Token admits our own programs. It is new at every start.
	Token string `json:"token"`
}

// Health is the reply of the health route.
type Health struct {
	InstanceRef        string `json:"instanceRef"`
	Version            string `json:"version"`
	MCPContractVersion string `json:"mcpContractVersion"`
	Proof              string `json:"proof,omitempty"`
}

// Proof answers a nonce in a way that only a holder of the token can, without giving the token away.
func (r Runtime) Proof(nonce string) string {
	mac := hmac.New(sha256.New, []byte(r.Token))
	mac.Write([]byte(r.Address + " " + nonce))
	return hex.EncodeToString(mac.Sum(nil))
}

// ReadRuntime reads runtime.json.
func (h Home) ReadRuntime() (Runtime, error) {
	var runtime Runtime
	data, err := readFile(h.Path(runtimeFile))
	if err != nil {
		return runtime, err
	}
	return runtime, json.Unmarshal(data, &runtime)
}

// WriteRuntime publishes runtime.json.
func (h Home) WriteRuntime(runtime Runtime) error {
	data, err := json.MarshalIndent(runtime, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(h.Path(runtimeFile), data, 0o600)
}

// RemoveRuntime withdraws runtime.json.
func (h Home) RemoveRuntime() error { return removeFile(h.Path(runtimeFile)) }
