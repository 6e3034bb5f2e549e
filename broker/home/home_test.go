package home

import (
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"tabwarden/broker/model"
)

func TestAnUpgradesHoldExpiresAndQuitsDoesNot(t *testing.T) {
	for reason, expires := range map[Hold]bool{HoldUpgrade: true, HoldQuit: false} {
		h := Home(t.TempDir())
		must(t, h.StartHeld())
		must(t, h.HoldStart(reason))
		if err := h.StartHeld(); !model.HasCode(err, model.BrokerNotRunning) {
			t.Errorf("%s: a fresh hold gave %v", reason, err)
		}
		long := time.Now().Add(-upgradeLimit - time.Second)
		must(t, os.Chtimes(h.Path(holdFile), long, long))
		if err := h.StartHeld(); (err == nil) != expires {
			t.Errorf("%s: an old hold gave %v", reason, err)
		}
		must(t, h.ReleaseStart())
		must(t, h.ReleaseStart())
		must(t, h.StartHeld())
	}
}

func TestSecretsBelongToTheirHome(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/no-bus")
	h, other := Home(t.TempDir()), Home(t.TempDir())
	for _, want := range []string{"kéy 1", "key 2", "", ""} {
		must(t, h.SetSecret("../ads:power", want))
		if got, err := h.Secret("../ads:power"); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		if got, err := other.Secret("../ads:power"); got != "" || err != nil {
			t.Errorf("another home got %q, %v", got, err)
		}
	}
}

func TestReadersNeverSeeHalfOfRuntimeOrBlockItsWriter(t *testing.T) {
	h := Home(t.TempDir())
	must(t, h.WriteRuntime(Runtime{Token: "0"}))
	var reader sync.WaitGroup
	reader.Go(func() {
		for range 200 {
			if runtime, err := h.ReadRuntime(); err != nil || runtime.Token == "" {
				t.Errorf("read %+v, %v", runtime, err)
			}
		}
	})
	defer reader.Wait()
	for i := range 20 {
		must(t, h.WriteRuntime(Runtime{Token: strconv.Itoa(i)}))
	}
}
