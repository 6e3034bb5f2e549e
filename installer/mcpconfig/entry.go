package mcpconfig

import (
	"os"
	"runtime"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
)

// entryName is Tabwarden's name among a client's servers.
const entryName = "tabwarden"

const envDataHome = "XDG_DATA_HOME"

// Server says how a client reaches Tabwarden: by starting Executable, or else at URL.
type Server struct {
	Executable string
	Home       home.Home
	URL, Token string
}

// Stdio returns the Server that is the console executable beside this one.
func Stdio(h home.Home) (Server, error) {
	executable, err := process.Sibling(process.Console)
	return Server{Executable: executable, Home: h}, err
}

// HTTP returns the Server at url.
func HTTP(url, token string) Server { return Server{URL: url, Token: token} }

// A field is one value of our entry. A nil value is one that must be absent.
type field struct {
	path  []string
	value any
}

func at(value any, path ...string) field { return field{path, value} }

// Print returns the entry as the text of a whole file in the client's format.
func (c Client) Print(s Server) (string, error) {
	fields, err := c.fields(s, nil)
	if err != nil {
		return "", err
	}
	doc, err := c.apply(nil, fields)
	return string(doc), err
}

// fields returns the changes that turn the present entry into one for s. Whatever else the person
// has added to it stays.
func (c Client) fields(s Server, present map[string]any) ([]field, error) {
	transport, fields := "stdio", c.stdioFields(s, present)
	if s.URL != "" {
		if c.urlKey == "" {
			return nil, model.Fail(model.Unsupported, "%s only starts local programs. Connect it without --http.", c.Title)
		}
		transport, fields = "http", []field{
			at(s.URL, c.urlKey), at("Bearer "+s.Token, c.headersKey, "Authorization"),
			at(nil, "command"), at(nil, "args"), at(nil, "env"), at(nil, "env_vars"), at(nil, "cwd"), at(nil, "bearer_token_env_var"),
		}
	}
	if c.typed || present["type"] != nil {
		fields = append([]field{at(transport, "type")}, fields...)
	}
	if isSwitchedOff(present) {
		fields = append(fields, at(nil, "enabled"), at(nil, "disabled"))
	}
	for i := range fields {
		fields[i].path = append([]string{c.serversKey, entryName}, fields[i].path...)
	}
	return fields, nil
}

func (c Client) stdioFields(s Server, present map[string]any) []field {
	fields := []field{at(s.Executable, "command")}
	// The person may have chosen tool sets or another name.
	if args, _ := present["args"].([]any); len(args) == 0 || args[0] != "mcp" {
		args = []any{"mcp"}
		if c.ID != "" {
			args = append(args, "--client", c.ID)
		}
		fields = append(fields, at(args, "args"))
	}
	// Most clients hand their servers only a few variables, so those that locate the home are spelled out.
	if !s.Home.IsDefault() {
		fields = append(fields, at(string(s.Home), "env", home.EnvHome))
	} else {
		fields = append(fields, at(nil, "env", home.EnvHome))
		if data := os.Getenv(envDataHome); data != "" && runtime.GOOS != "windows" {
			fields = append(fields, at(data, "env", envDataHome))
		}
	}
	// Without these, a broker that Codex starts has no tray and no browser windows.
	if c.ID == codex && runtime.GOOS != "windows" && present["env_vars"] == nil {
		fields = append(fields, at([]any{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}, "env_vars"))
	}
	for _, key := range []string{"url", "httpUrl", "headers", "http_headers", "bearer_token_env_var"} {
		fields = append(fields, at(nil, key))
	}
	return fields
}

func isSwitchedOff(entry map[string]any) bool {
	return entry["enabled"] == false || entry["disabled"] == true
}
