package demo

import (
	"embed"
	"io"
	"io/fs"
	"net"
	"net/http"
	"sync"

	"tabwarden/broker/model"
)

//go:embed page/index.html page/style.css page/book.js
var files embed.FS

// site serves the page on loopback, and keeps what is posted to it.
type site struct {
	http.Server
	url string

	mu       sync.Mutex
	bookings []string
}

func startSite() (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &site{url: "http://" + listener.Addr().String() + "/"}
	page, _ := fs.Sub(files, "page")
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("POST /book", func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(request.Body, 4<<10))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bookings = append(s.bookings, string(body))
	})
	s.Handler = routes
	go s.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

func (s *site) booking() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.bookings) != 1 {
		return "", model.Fail(model.InternalError, "The page's server received %d bookings, not one. Run tabwarden doctor.", len(s.bookings))
	}
	return s.bookings[0], nil
}
