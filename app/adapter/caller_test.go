package adapter

import (
	"strings"
	"testing"

	"tabwarden/broker/model"
)

func TestIdentify(t *testing.T) {
	const (
		initialize  = `{"params":{"clientInfo":{"name":" Visual\nStudio  Code\u001b"}}}`
		sessionless = `{"params":{"_meta":{"io.modelcontextprotocol/clientInfo":{"name":"modern"}}}}`
	)
	for name, c := range map[string]struct {
		flag, first, env string
		want             model.Caller
	}{
		"the flag wins":       {"mine", initialize, "TABWARDEN_SESSION=s CODEX_THREAD_ID=c", model.Caller{Client: "mine", Session: "s"}},
		"initialize":          {"", initialize, "CODEX_SESSION_ID=c CODEX_PARENT_THREAD_ID=p", model.Caller{Client: "Visual Studio Code", Session: "c", Parent: "p"}},
		"sessionless":         {"", sessionless, "HERMES_AGENT_SESSION_ID=h HERMES_PARENT_AGENT_SESSION_ID=p", model.Caller{Client: "modern", Session: "h", Parent: "p"}},
		"nameless":            {"", `{}`, "TABWARDEN_SESSION=s TABWARDEN_PARENT_SESSION=p", model.Caller{Client: "agent", Session: "s", Parent: "p"}},
		"Hermes run by Codex": {"hermes", `{}`, "CODEX_THREAD_ID=c CODEX_PARENT_THREAD_ID=p HERMES_SESSION_ID=h", model.Caller{Client: "hermes", Session: "h"}},
	} {
		t.Run(name, func(t *testing.T) {
			setOnly(t, c.env)
			if got := identify(c.flag, []byte(c.first)); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
	setOnly(t, "")
	if one, other := identify("a", nil), identify("a", nil); one.Session == other.Session {
		t.Errorf("two adapters share the session %q", one.Session)
	}
}

func setOnly(t *testing.T, settings string) {
	for _, variable := range sessionVariables {
		t.Setenv(variable, "")
		t.Setenv(strings.Replace(variable, "_", "_PARENT_", 1), "")
	}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}
