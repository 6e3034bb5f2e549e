package adapter

import (
	"cmp"
	"crypto/rand"
	"os"
	"strings"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

const maxNameLength = 64

// The variables that name a session, first to last. With PARENT_ after the first word they name its parent.
var sessionVariables = []string{"TABWARDEN_SESSION", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "HERMES_SESSION_ID", "HERMES_AGENT_SESSION_ID"}

// identify says who calls, from the --client flag, the client's first request and the environment.
func identify(flag string, first []byte) model.Caller {
	caller := model.Caller{Client: cmp.Or(flag, announcedName(first), "agent")}
	for _, variable := range sessionVariables {
		if inherited(caller.Client, variable) {
			continue
		}
		caller.Session = cmp.Or(caller.Session, os.Getenv(variable))
		caller.Parent = cmp.Or(caller.Parent, os.Getenv(strings.Replace(variable, "_", "_PARENT_", 1)))
	}
	caller.Session = cmp.Or(caller.Session, rand.Text())
	return caller
}

// inherited reports whether the variable is Codex's seen by Hermes or the reverse, as when one runs the other.
func inherited(client, variable string) bool {
	client = strings.ToLower(client)
	return strings.HasPrefix(client, "codex") && strings.HasPrefix(variable, "HERMES_") ||
		strings.HasPrefix(client, "hermes") && strings.HasPrefix(variable, "CODEX_")
}

// announcedName reads initialize's clientInfo, or the _meta of the revision that has no initialize.
func announcedName(request []byte) string {
	name := cmp.Or(
		gjson.GetBytes(request, "params.clientInfo.name").Str,
		gjson.GetBytes(request, "params._meta."+gjson.Escape(mcp.MetaKeyClientInfo)+".name").Str)
	letters := []rune(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	return strings.TrimSpace(string(letters[:min(len(letters), maxNameLength)]))
}
