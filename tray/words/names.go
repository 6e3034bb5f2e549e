package words

import (
	"cmp"
	"errors"
	"strings"
	"sync"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/installer/mcpconfig"
)

const nameLimit = 40

var agentTitles = sync.OnceValue(func() map[string]string {
	titles := map[string]string{}
	for _, known := range mcpconfig.Clients() {
		titles[known.ID] = known.Title
	}
	return titles
})

// Name is a name that someone else chose, made safe to show.
func Name(name string) string { return Clip(name, nameLimit) }

// Agent is the name by which the person knows a client.
func Agent(client string) string {
	if client == model.ShellClient {
		return T("Command line")
	}
	return cmp.Or(agentTitles()[client], Name(client))
}

// Agents lists clients.
func Agents(clients []string) string {
	names := make([]string, len(clients))
	for i, client := range clients {
		names[i] = Agent(client)
	}
	return strings.Join(names, T(", "))
}

// Profile is the name by which the person knows a profile.
func Profile(profile control.Profile) string { return Name(cmp.Or(profile.DisplayName, profile.Name)) }

// ProfileNamed is Profile for a nickname, whose profile may be gone.
func ProfileNamed(state control.State, nickname string) string {
	return Profile(findProfile(state, nickname))
}

// ProfileInFull is ProfileNamed for where the person grants access, and must know if it is to their own logins.
func ProfileInFull(state control.State, nickname string) string {
	profile := findProfile(state, nickname)
	if profile.Kind == model.Personal {
		return T("%s (your own browser)", Profile(profile))
	}
	return Profile(profile)
}

func findProfile(state control.State, nickname string) control.Profile {
	for _, profile := range state.Profiles {
		if profile.Name == nickname {
			return profile
		}
	}
	return control.Profile{Name: nickname}
}

// Site is an origin without the scheme that goes without saying.
func Site(origin string) string { return Clip(strings.TrimPrefix(origin, "https://"), 60) }

// Problem is what went wrong, without the code that is meant for programs.
func Problem(err error) string {
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		return Clip(problem.Message, 400)
	}
	return Clip(err.Error(), 400)
}

// Span is a length of time, in its largest unit.
func Span(length time.Duration) string {
	switch {
	case length < time.Minute:
		return T("under a minute")
	case length < time.Hour:
		return N(int(length.Minutes()), "%d minute", "%d minutes")
	case length < 24*time.Hour:
		return N(int(length.Hours()), "%d hour", "%d hours")
	}
	return N(int(length.Hours()/24), "%d day", "%d days")
}
