package broker

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

const probeTimeout = 5 * time.Second

// Probe makes a real round trip to the database, to each profile that should be connected, and to AdsPower.
func (b *Broker) Probe(ctx context.Context) []control.Check {
	scratch := store.Setting{Name: "probe"}
	err := b.store.Put(scratch)
	if err == nil {
		err = b.store.Delete(scratch)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	checks := []control.Check{
		check("broker", fmt.Sprintf("%d goroutines, %d MB of heap in use", runtime.NumGoroutine(), memory.HeapInuse>>20), nil),
		check("database", "a write went through", err),
	}
	for _, p := range get(b, b.allProfiles) {
		row, conn := b.rowOf(p), b.connOf(p)
		if conn == nil && (row.Kind != model.Managed || !b.launcher.Running(row.Locator)) {
			continue
		}
		var err error = model.Fail(model.EndpointUnavailable, "The browser runs, but its extension is not connected. Stop the profile and open it again.")
		limited, cancel := context.WithTimeout(ctx, probeTimeout)
		started := time.Now()
		if conn != nil {
			_, err = b.refresh(limited, conn, p)
		}
		cancel()
		checks = append(checks, check("profile "+row.Name, fmt.Sprintf("%s answered in %d ms", row.Browser, time.Since(started).Milliseconds()), err))
	}
	if b.Config().AdsPowerURL != "" {
		checks = append(checks, check("AdsPower", "listed its profiles", b.syncAdsPower(ctx)))
	}
	return checks
}

func check(hop, detail string, err error) control.Check {
	if err == nil {
		return control.Check{Hop: hop, OK: true, Detail: detail}
	}
	problem := model.AsProblem(err)
	return control.Check{Hop: hop, Detail: "the round trip failed", Code: problem.Code, Fix: problem.Message}
}
