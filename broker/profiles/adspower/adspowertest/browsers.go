package adspowertest

import (
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"tabwarden/broker/browser/browsertest"
)

type profile struct {
	Profile
	groupID string
	serial  int

	// changing is held while the browser starts or stops.
	changing sync.Mutex
	chromium atomic.Pointer[browsertest.Chromium]
}

// Browser returns the browser of an open profile, or nil. Each start begins with no cookies.
func (s *Server) Browser(id string) *browsertest.Chromium {
	p, err := s.find(id)
	if err != nil {
		return nil
	}
	return p.chromium.Load()
}

func (s *Server) find(id string) (*profile, error) {
	for _, p := range s.all() {
		if p.ID == id {
			return p, nil
		}
	}
	return nil, refusal("Profile does not exist")
}

func (s *Server) start(r *http.Request) (any, error) {
	p, err := s.find(r.FormValue("user_id"))
	if err != nil {
		return nil, err
	}
	if p.Refusal != "" {
		return nil, refusal(p.Refusal)
	}
	p.changing.Lock()
	defer p.changing.Unlock()
	if open := p.chromium.Load(); open != nil {
		return endpoints(p, open), nil
	}
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.None})
	if err != nil {
		return nil, err
	}
	if p.Started != nil {
		if err := p.Started(chromium); err != nil {
			chromium.Close()
			return nil, err
		}
	}
	p.chromium.Store(chromium)
	return endpoints(p, chromium), nil
}

func endpoints(p *profile, chromium *browsertest.Chromium) object {
	address, _ := url.Parse(chromium.URL)
	return object{"user_id": p.ID, "ws": object{"puppeteer": chromium.URL, "selenium": address.Host}, "debug_port": address.Port()}
}

func (s *Server) stop(r *http.Request) (any, error) {
	p, err := s.find(r.FormValue("user_id"))
	if err == nil && !p.stop() {
		err = refusal("User_id is not open")
	}
	return nil, err
}

func (p *profile) stop() (wasOpen bool) {
	p.changing.Lock()
	defer p.changing.Unlock()
	chromium := p.chromium.Swap(nil)
	if chromium != nil {
		chromium.Close()
	}
	return chromium != nil
}

func (s *Server) listOpen(*http.Request) (any, error) {
	rows := []object{}
	for _, p := range s.all() {
		if chromium := p.chromium.Load(); chromium != nil {
			rows = append(rows, endpoints(p, chromium))
		}
	}
	return object{"list": rows}, nil
}
