package words

import (
	"tabwarden/assets"
	"tabwarden/broker/control"
)

// Status sums up the state in a mood and one line.
func Status(state control.State) (assets.Mood, string) {
	working := map[string]bool{}
	for _, workspace := range state.Workspaces {
		if workspace.Working {
			working[workspace.Client] = true
		}
	}
	switch {
	case len(state.Confirmations) > 0:
		return assets.NeedsYou, N(len(state.Confirmations), "%d request needs you", "%d requests need you")
	case state.Paused:
		return assets.Paused, T("Everything is paused")
	case len(working) > 0:
		return assets.Working, N(len(working), "%d agent is working", "%d agents are working")
	case somethingHeld(state):
		return assets.Paused, T("Some work is paused")
	}
	return assets.Idle, T("Ready for agents")
}

func somethingHeld(state control.State) bool {
	held := false
	for _, profile := range state.Profiles {
		held = held || profile.Paused || profile.Killed
	}
	for _, workspace := range state.Workspaces {
		held = held || workspace.Paused
	}
	for _, client := range state.Clients {
		held = held || client.Paused
	}
	return held
}
