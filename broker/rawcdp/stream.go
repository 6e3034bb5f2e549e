// Package rawcdp decides which raw CDP commands an agent may send and which events it may see.
package rawcdp

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// A tab retains its newest events up to both bounds.
const (
	MaxEvents     = 2000
	MaxEventBytes = 4 << 20
)

// Event is a retained event.
type Event struct {
	Method     string          `json:"method"`
	Params     json.RawMessage `json:"params"`
	SessionID  string          `json:"sessionId,omitempty"`
	ReceivedAt time.Time       `json:"received_at"`
}

// Position is a place in a stream. Its Run changes whenever events may have been missed.
type Position struct {
	Run  string
	Next int
}

// Gap says why a position cannot be read from.
type Gap int

// The kinds of gap.
const (
	NoGap Gap = iota
	Outage
	Expired
)

// Stream retains one tab's events, for the domains that its agent enabled. The page engine shares
// the attachment, and what it enabled for itself stays hidden. It is safe for concurrent use.
type Stream struct {
	mu      sync.Mutex
	run     string
	enabled map[string]bool
	// frames are the announcements of the tab's cross-site frames, by session.
	frames map[string]browser.Event
	// contexts are the announcements of the pages' own script contexts. Chrome makes them once, to
	// the page engine, so an agent that enables Runtime gets them from here.
	contexts []browser.Event
	events   []Event
	first    int
	bytes    int
	grew     chan struct{}
}

// NewStream returns a stream in which no domain is enabled.
func NewStream() *Stream {
	s := &Stream{grew: make(chan struct{})}
	s.End()
	return s
}

// End voids all positions, as the end of an attachment does.
func (s *Stream) End() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run, s.enabled, s.frames = rand.Text()[:6], map[string]bool{}, map[string]browser.Event{}
	s.contexts, s.events, s.first, s.bytes = nil, nil, 0, 0
	s.wake()
}

func (s *Stream) wake() {
	close(s.grew)
	s.grew = make(chan struct{})
}

// Enable starts or stops retaining a domain's events.
func (s *Stream) Enable(domain string, on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if on && !s.enabled[domain] {
		for _, announcement := range s.announcements(domain) {
			s.retain(announcement)
		}
	}
	s.enabled[domain] = on
}

// Enabled reports whether the agent has enabled a domain.
func (s *Stream) Enabled(domain string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.enabled[domain]
}

// announcements are the events that enabling a domain would make Chrome send about what is there already.
func (s *Stream) announcements(domain string) []browser.Event {
	switch domain {
	case "Target":
		return slices.Collect(maps.Values(s.frames))
	case "Runtime":
		return s.contexts
	}
	return nil
}

// FrameURL returns the address of the frame that has a session, and whether the tab has that session.
func (s *Stream) FrameURL(session string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	announcement, ok := s.frames[session]
	return gjson.GetBytes(announcement.Params, "targetInfo.url").String(), ok
}

// Hear takes one event from the browser.
func (s *Stream) Hear(event browser.Event) {
	if event.Method == browser.EventDetached && event.Session == "" {
		s.End()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		if gjson.GetBytes(event.Params, "targetInfo.type").String() != "iframe" {
			return
		}
		event.Params = slices.Clone(event.Params)
		s.frames[gjson.GetBytes(event.Params, "sessionId").String()] = event
	case "Target.detachedFromTarget":
		session := gjson.GetBytes(event.Params, "sessionId").String()
		delete(s.frames, session)
		s.forgetContexts(session, "")
	case "Runtime.executionContextCreated":
		if gjson.GetBytes(event.Params, "context.auxData.isDefault").Bool() {
			event.Params = slices.Clone(event.Params)
			s.contexts = append(s.contexts, event)
		}
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		s.forgetContexts(event.Session, gjson.GetBytes(event.Params, "executionContextUniqueId").String())
	case "Page.screencastFrame", "Page.screencastVisibilityChanged", "Runtime.bindingCalled":
		return
	}
	if domain, _, _ := strings.Cut(event.Method, "."); s.enabled[domain] {
		s.retain(event)
	}
}

// forgetContexts forgets one context of a session, or with no ID all of them.
func (s *Stream) forgetContexts(session, id string) {
	s.contexts = slices.DeleteFunc(s.contexts, func(created browser.Event) bool {
		return created.Session == session && (id == "" || gjson.GetBytes(created.Params, "context.uniqueId").String() == id)
	})
}

func (s *Stream) retain(event browser.Event) {
	params := json.RawMessage(`{"omitted":"The event is too large to retain."}`)
	if len(event.Params) <= MaxEventBytes/4 {
		params = WithoutCookies(event.Method, slices.Clone(event.Params))
	}
	s.events = append(s.events, Event{event.Method, params, event.Session, time.Now().UTC()})
	for s.bytes += len(params); len(s.events) > MaxEvents || s.bytes > MaxEventBytes; s.first++ {
		s.bytes -= len(s.events[0].Params)
		s.events[0] = Event{}
		s.events = s.events[1:]
	}
	s.wake()
}

// Head returns the position after the newest event.
func (s *Stream) Head() Position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Position{s.run, s.first + len(s.events)}
}

// Oldest returns the position of the oldest event that is retained.
func (s *Stream) Oldest() Position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Position{s.run, s.first}
}

// Batch is the result of one read.
type Batch struct {
	Events   []Event
	Next     Position
	CaughtUp bool
	Gap      Gap
	// Grew is closed when there is something newer than this read saw.
	Grew <-chan struct{}
}

// Read returns up to limit events from a position. With methods, it passes over all others.
func (s *Stream) Read(from Position, limit int, methods []string) Batch {
	s.mu.Lock()
	defer s.mu.Unlock()
	end := s.first + len(s.events)
	switch {
	case from.Run != s.run || from.Next > end:
		return Batch{Gap: Outage}
	case from.Next < s.first:
		return Batch{Gap: Expired}
	}
	batch := Batch{Events: []Event{}, Next: from, Grew: s.grew}
	for ; batch.Next.Next < end; batch.Next.Next++ {
		event := s.events[batch.Next.Next-s.first]
		if len(methods) > 0 && !slices.Contains(methods, event.Method) {
			continue
		}
		if len(batch.Events) == limit {
			break
		}
		batch.Events = append(batch.Events, event)
	}
	batch.CaughtUp = batch.Next.Next == end
	return batch
}
