package registry

import (
	"errors"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/remote/wire"
)

// withDevice runs a test on a clock that sleeping moves at once.
func withDevice(t *testing.T, test func(t *testing.T, r *Registry, device string)) {
	synctest.Test(t, func(t *testing.T) {
		store, err := kv.OpenFile(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer store.Close()
		r := New(store)
		code, _ := r.Invite(t.Context(), "")
		device, _, err := r.Pair(t.Context(), wire.Claim{Code: code})
		if err != nil {
			t.Fatal(err)
		}
		test(t, r, device)
	})
}

func admitted(t *testing.T, r *Registry, token string) bool {
	_, _, err := r.CheckAgent(t.Context(), token)
	return err == nil
}

func TestAPairingCodeExpires(t *testing.T) {
	withDevice(t, func(t *testing.T, r *Registry, _ string) {
		code, _ := r.Invite(t.Context(), "")
		time.Sleep(PairingLifetime)
		if _, _, err := r.Pair(t.Context(), wire.Claim{Code: code}); !model.HasCode(err, model.PairingRefused) {
			t.Errorf("pairing late returned %v", err)
		}
	})
}

func TestTokensExpire(t *testing.T) {
	withDevice(t, func(t *testing.T, r *Registry, device string) {
		first, _ := r.Admit(t.Context(), device, wire.App{ID: "a"}, "client")
		time.Sleep(AccessLifetime)
		second, err := r.Refresh(t.Context(), first.Refresh, "client")
		if err != nil || admitted(t, r, first.Access) || !admitted(t, r, second.Access) {
			t.Errorf("after an hour only the refreshed token must work; refreshing returned %v", err)
		}
		time.Sleep(refreshLifetime)
		if _, err := r.Refresh(t.Context(), second.Refresh, "client"); !errors.Is(err, ErrBadToken) {
			t.Errorf("refreshing late returned %v", err)
		}
	})
}

func TestOnlyLateReuseOfARefreshTokenEndsTheApproval(t *testing.T) {
	withDevice(t, func(t *testing.T, r *Registry, device string) {
		first, _ := r.Admit(t.Context(), device, wire.App{ID: "a"}, "client")
		second, _ := r.Refresh(t.Context(), first.Refresh, "client")
		for _, survives := range []bool{true, false} {
			if _, err := r.Refresh(t.Context(), first.Refresh, "client"); !errors.Is(err, ErrBadToken) {
				t.Errorf("reuse returned %v", err)
			}
			if admitted(t, r, second.Access) != survives {
				t.Errorf("the approval's survival is %v, want %v", !survives, survives)
			}
			time.Sleep(2 * reuseGrace)
		}
	})
}

func TestAFullDeviceDropsItsLongestUnusedApp(t *testing.T) {
	withDevice(t, func(t *testing.T, r *Registry, device string) {
		var apps []Tokens
		for i := range maxApps {
			tokens, _ := r.Admit(t.Context(), device, wire.App{ID: strconv.Itoa(i)}, "client")
			apps = append(apps, tokens)
			time.Sleep(time.Second)
		}
		apps[0], _ = r.Refresh(t.Context(), apps[0].Refresh, "client")
		newest, _ := r.Admit(t.Context(), device, wire.App{ID: "newest"}, "client")
		for i, tokens := range append(apps, newest) {
			if admitted(t, r, tokens.Access) != (i != 1) {
				t.Errorf("app %d is admitted: %v", i, i == 1)
			}
		}
	})
}
