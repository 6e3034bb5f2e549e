package adspower_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles/adspower"
	"tabwarden/broker/profiles/adspower/adspowertest"
)

func standIn(t *testing.T, profiles ...adspowertest.Profile) (*adspowertest.Server, *adspower.Client) {
	t.Parallel()
	server := adspowertest.New("the-key", profiles...)
	t.Cleanup(server.Close)
	return server, adspower.New(server.URL+"/", " the-key\r\n")
}

func TestListPagesThroughTheRateLimitAndKeepsNoPassword(t *testing.T) {
	profiles := []adspowertest.Profile{{ID: "unnamed"}}
	for i := range 249 {
		profiles = append(profiles, adspowertest.Profile{ID: fmt.Sprint("id", i), Name: fmt.Sprint("店 ", i), Group: "Shops"})
	}
	_, client := standIn(t, profiles...)
	got, err := client.List(t.Context())
	if err != nil || len(got) != 250 {
		t.Fatalf("listed %d profiles, %v", len(got), err)
	}
	for _, want := range []adspower.Profile{{ID: "unnamed", Name: "1"}, {ID: "id248", Name: "店 248", Group: "Shops"}} {
		if !slices.Contains(got, want) {
			t.Errorf("%+v is missing", want)
		}
	}
	if strings.Contains(fmt.Sprintf("%#v", got), adspowertest.Password) {
		t.Error("a password was kept")
	}
}

func TestCreateFindsOrMakesTheGroup(t *testing.T) {
	_, client := standIn(t, adspowertest.Profile{Name: "old", Group: "Shops"})
	var made []adspower.Profile
	for asked, want := range map[string]string{"": "", "shops": "Shops", "Ads & more": "Ads & more"} {
		profile, err := client.Create(t.Context(), "new", asked)
		if err != nil || profile.Group != want {
			t.Fatalf("in %q: %+v, %v", asked, profile, err)
		}
		made = append(made, profile)
	}
	listed, err := client.List(t.Context())
	if slices.Reverse(made); err != nil || !slices.Equal(listed[:3], made) {
		t.Errorf("made %+v, listed %+v, %v", made, listed, err)
	}
}

func TestAProfileOpensIsDrivenAndStops(t *testing.T) {
	_, client := standIn(t, adspowertest.Profile{ID: "a&b"}, adspowertest.Profile{ID: "closed"})
	ctx := browsertest.Context(t)
	endpoint, err := client.Start(ctx, "a&b")
	if err != nil {
		t.Fatal(err)
	}
	b, err := direct.Dial(ctx, endpoint)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := client.Start(ctx, "a&b"); again != endpoint {
		t.Errorf("a second start gave %q, %v", again, err)
	}
	if open, err := client.Open(ctx); !maps.Equal(open, map[string]string{"a&b": endpoint}) {
		t.Errorf("open: %v, %v", open, err)
	}
	for range 2 {
		if err := client.Stop(ctx, "a&b"); err != nil {
			t.Error(err)
		}
	}
	select {
	case <-b.Done():
	case <-ctx.Done():
		t.Error("the browser is still running")
	}
}

func TestClientsThatShareTheAllowanceAllGetThrough(t *testing.T) {
	server, _ := standIn(t)
	var clients sync.WaitGroup
	for range 5 {
		clients.Go(func() {
			if _, err := adspower.New(server.URL, "the-key").Open(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	clients.Wait()
}

func TestEachFailureNamesItsCause(t *testing.T) {
	server, client := standIn(t, adspowertest.Profile{ID: "held", Refusal: "[held] is being used by [another member] and is not allowed to open"})
	answering := func(status int, body string) *adspower.Client {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}))
		t.Cleanup(other.Close)
		return adspower.New(strings.TrimPrefix(other.URL, "http://"), "")
	}
	for name, c := range map[string]struct {
		client *adspower.Client
		id     string
		code   model.Code
		says   string
	}{
		"no key":     {adspower.New(server.URL, ""), "held", model.Unauthorized, "API key"},
		"wrong key":  {adspower.New(server.URL, "another"), "held", model.Unauthorized, "API key"},
		"deleted":    {client, "gone", model.ProfileNotFound, "no longer"},
		"refused":    {client, "held", model.AdsPowerRefused, "being used by"},
		"no answer":  {answering(0, ""), "x", model.EndpointUnavailable, "Start it"},
		"other app":  {answering(404, "Not found"), "x", model.EndpointUnavailable, "HTTP 404"},
		"cut off":    {answering(200, `{"code":0,"data":{"password":"`+adspowertest.Password), "x", model.EndpointUnavailable, "HTTP 200"},
		"no CDP":     {answering(200, `{"code":0,"data":{"marionette_port":"1"}}`), "x", model.Unsupported, "SunBrowser"},
		"no address": {adspower.New("http://bad host", ""), "x", model.InvalidArgument, "not an address"},
	} {
		_, err := c.client.Start(t.Context(), c.id)
		if !model.HasCode(err, c.code) || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), adspowertest.Password) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
