package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// web serves a test's pages on loopback, where each name under .test is a site of its own.
type web struct {
	port string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests map[string]int
}

func newWeb(t *testing.T) *web {
	w := &web{handlers: map[string]http.HandlerFunc{}, requests: map[string]int{}}
	server := httptest.NewServer(w)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	_, w.port, _ = net.SplitHostPort(server.Listener.Addr().String())
	return w
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	url := "http://" + r.Host + r.URL.Path
	w.mu.Lock()
	handler := w.handlers[url]
	w.requests[url]++
	w.mu.Unlock()
	if handler != nil {
		handler(out, r)
	}
}

// serve gives a handler a new URL on a site.
func (w *web) serve(site string, handler http.HandlerFunc) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	url := fmt.Sprintf("http://%s:%s/%d", site, w.port, len(w.handlers))
	w.handlers[url] = handler
	return url
}

// page serves HTML, which is formatted as by fmt.Sprintf.
func (w *web) page(site, html string, args ...any) string {
	return w.serve(site, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(out, html, args...)
	})
}

func (w *web) redirect(site, to string) string {
	return w.serve(site, http.RedirectHandler(to, http.StatusFound).ServeHTTP)
}

// hold serves a URL that answers only once release is called. reached is closed when it is asked for.
func (w *web) hold(site string) (url string, reached <-chan struct{}, release func()) {
	asked, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(asked) })
	return w.serve(site, func(_ http.ResponseWriter, r *http.Request) {
		arrive()
		select {
		case <-released:
		case <-r.Context().Done():
		}
	}), asked, func() { close(released) }
}

func (w *web) wantRequests(t *testing.T, url string, want int) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := w.requests[url]; got != want {
		t.Fatalf("%s was asked for %d times, want %d", url, got, want)
	}
}

// reports is a handler's script that has told the server by the time that it ends.
func reports(url string) string {
	return fmt.Sprintf(`const r = new XMLHttpRequest(); r.open('POST', '%s', false); r.send();`, url)
}
