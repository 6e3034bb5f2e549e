// Package relaytest has the real parts that tests put around a relay: a Redis server, a certificate,
// a desktop's link and an agent.
package relaytest

import "testing"

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
