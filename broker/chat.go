package broker

import (
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

const (
	fromPerson = "person"
	fromAgent  = "agent"
	fromStep   = "step"

	// maxMessageLength is the side panel's own limit.
	maxMessageLength = 10_000
	maxUnreadByAgent = 50
)

// chat is the side panel's conversation with one client. It lives in memory only.
type chat struct {
	entries   []browser.ChatEntry
	inbox     []message
	listeners int
}

// message is something that the person wrote and no agent has heard yet.
type message struct {
	text    string
	profile *profile
	page    *browser.TabInfo
}

func (c *chat) add(from, text string) {
	c.entries = appendWithin(c.entries, browser.ChatEntry{From: from, Text: text, At: time.Now()}, maxChatEntries)
}

// step shows what the agent did, once there is a conversation to show it in.
func (c *chat) step(text string) {
	if len(c.entries) > 0 {
		c.add(fromStep, text)
	}
}

// present reports whether the client has a session that could hear a message.
func (c *client) present() bool {
	for _, s := range c.sessions {
		// An agent that calls over HTTP has no connection, only its standing session.
		standing := s.live() && s.Name == "" && c.Name != model.ShellClient
		if s.connections > 0 || standing {
			return true
		}
	}
	return c.chat.listeners > 0
}

// hear takes a message from the side panel. Locked.
func (b *Broker) hear(p *profile, gesture browser.Gesture) {
	c, text := b.clients[gesture.Client], clip(strings.TrimSpace(gesture.Text), maxMessageLength)
	if c == nil || text == "" {
		return
	}
	c.chat.add(fromPerson, text)
	c.chat.inbox = appendWithin(c.chat.inbox, message{text, p, gesture.Tab}, maxUnreadByAgent)
	b.notify()
}

// takeMessages gives a session its client's unheard messages as news, each with its page to read. Locked.
func (b *Broker) takeMessages(s *session) (news []string) {
	for _, m := range s.client.chat.inbox {
		news = append(news, "message from the person: "+m.text)
		if m.page == nil || b.profiles[m.profile.Ref] == nil {
			continue
		}
		if t, err := b.showTo(s, m.profile, *m.page); err == nil {
			news = append(news, "they sent it from "+b.header(s, t))
		}
	}
	s.client.chat.inbox = nil
	return news
}
