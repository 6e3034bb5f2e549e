// Package adspowertest is a stand-in for AdsPower's Local API that follows its documentation and
// starts real Chromium.
package adspowertest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"tabwarden/broker/browser/browsertest"
)

// Password is in every row of a list, as real passwords are. It must never show up anywhere else.
const Password = "stand-in-Pa55word"

// Profile is one of the stand-in's profiles.
type Profile struct {
	// ID is made up if it is empty.
	ID, Name, Group string
	// Refusal, if set, is the message with which starting the profile fails.
	Refusal string
	// Started, if set, is called with each new browser before the reply, for instance to sign it in.
	Started func(*browsertest.Chromium) error
}

// Server is a running stand-in.
type Server struct {
	// URL is its address, on a free loopback port.
	URL string

	key  string
	http *httptest.Server

	mu       sync.Mutex
	profiles []*profile
	groups   []string
	served   []time.Time
	listedAt time.Time
}

type object = map[string]any

// New starts a stand-in. With a key, it refuses requests that lack it.
func New(key string, profiles ...Profile) *Server {
	s := &Server{key: key}
	for _, p := range profiles {
		s.add(p)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /status", func(w http.ResponseWriter, _ *http.Request) { reply(w, nil, nil) })
	for pattern, handle := range map[string]func(*http.Request) (any, error){
		"GET /api/v1/user/list":            s.listProfiles,
		"POST /api/v1/user/create":         s.createProfile,
		"GET /api/v1/group/list":           s.listGroups,
		"POST /api/v1/group/create":        s.createGroup,
		"GET /api/v1/browser/start":        s.start,
		"GET /api/v1/browser/stop":         s.stop,
		"GET /api/v1/browser/local-active": s.listOpen,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var data any
			err := s.admit(r)
			if err == nil {
				data, err = handle(r)
			}
			reply(w, data, err)
		})
	}
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close stops the stand-in and its browsers.
func (s *Server) Close() {
	s.http.Close()
	for _, p := range s.all() {
		p.stop()
	}
}

// refusal is a failure in AdsPower's own words.
type refusal string

func (r refusal) Error() string { return string(r) }

func reply(w http.ResponseWriter, data any, err error) {
	answer := object{"code": 0, "msg": "success"}
	if err != nil {
		answer = object{"code": -1, "msg": err.Error()}
	} else if data != nil {
		answer["data"] = data
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Server) admit(r *http.Request) error {
	if s.key != "" && r.Header.Get("Authorization") != "Bearer "+s.key {
		return refusal("Require api-key")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	perSecond := 2
	if len(s.profiles) > 200 {
		perSecond = 5
	}
	s.served = slices.DeleteFunc(s.served, func(at time.Time) bool { return time.Since(at) >= time.Second })
	// The list of profiles is one of the paths that allow one request a second.
	listing := r.URL.Path == "/api/v1/user/list"
	if len(s.served) >= perSecond || listing && time.Since(s.listedAt) < time.Second {
		return refusal("Too many request per second, please check")
	}
	if s.served = append(s.served, time.Now()); listing {
		s.listedAt = time.Now()
	}
	return nil
}

func (s *Server) all() []*profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.profiles)
}

func (s *Server) add(p Profile) *profile {
	groupID := s.groupID(p.Group)
	s.mu.Lock()
	defer s.mu.Unlock()
	added := &profile{Profile: p, groupID: groupID, serial: len(s.profiles) + 1}
	added.ID = cmp.Or(p.ID, fmt.Sprintf("k%06d", added.serial))
	s.profiles = append(s.profiles, added)
	return added
}

// groupID makes the group if it is new. The ID of no group is "0".
func (s *Server) groupID(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name != "" && !slices.Contains(s.groups, name) {
		s.groups = append(s.groups, name)
	}
	return strconv.Itoa(slices.Index(s.groups, name) + 1)
}

func (s *Server) groupNames() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.groups)
}

func onePage(rows []object, query url.Values) (any, error) {
	page, pageErr := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, sizeErr := strconv.Atoi(cmp.Or(query.Get("page_size"), "1"))
	if errors.Join(pageErr, sizeErr) != nil || page < 1 || size < 1 {
		return nil, refusal("Parameter error")
	}
	size = min(size, 100)
	return object{"list": rows[min((page-1)*size, len(rows)):min(page*size, len(rows))], "page": page, "page_size": size}, nil
}

func (s *Server) listProfiles(r *http.Request) (any, error) {
	rows := []object{}
	for _, p := range slices.Backward(s.all()) {
		rows = append(rows, object{
			"user_id": p.ID, "serial_number": strconv.Itoa(p.serial), "name": p.Name,
			"group_id": p.groupID, "group_name": cmp.Or(p.Group, "Ungrouped"),
			"username": "account@example.com", "password": Password, "fakey": Password,
			"user_proxy_config": object{"proxy_soft": "other", "proxy_user": "proxy", "proxy_password": Password},
		})
	}
	return onePage(rows, r.URL.Query())
}

func (s *Server) listGroups(r *http.Request) (any, error) {
	rows := []object{}
	for _, name := range s.groupNames() {
		rows = append(rows, object{"group_id": s.groupID(name), "group_name": name})
	}
	return onePage(rows, r.URL.Query())
}

func (s *Server) createGroup(r *http.Request) (any, error) {
	var asked struct {
		Name string `json:"group_name"`
	}
	if json.NewDecoder(r.Body).Decode(&asked) != nil || asked.Name == "" || slices.Contains(s.groupNames(), asked.Name) {
		return nil, refusal("group_name is required and must be unique")
	}
	return object{"group_id": s.groupID(asked.Name), "group_name": asked.Name}, nil
}

func (s *Server) createProfile(r *http.Request) (any, error) {
	var asked struct {
		Name        string
		GroupID     string `json:"group_id"`
		Fingerprint object `json:"fingerprint_config"`
		Proxy       object `json:"user_proxy_config"`
	}
	if json.NewDecoder(r.Body).Decode(&asked) != nil || len(asked.Fingerprint) == 0 || len(asked.Proxy) == 0 {
		return nil, refusal("fingerprint_config and user_proxy_config are required")
	}
	for _, group := range append(s.groupNames(), "") {
		if s.groupID(group) == asked.GroupID {
			return object{"id": s.add(Profile{Name: asked.Name, Group: group}).ID}, nil
		}
	}
	return nil, refusal("group_id is required")
}
