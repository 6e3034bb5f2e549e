// Package mcpconfig connects agent programs to Tabwarden by editing their MCP configuration files.
package mcpconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Client is an agent program.
type Client struct {
	// ID is its name on the command line and in the broker.
	ID    string
	Title string
	// Files are the user-level files that it reads its servers from, whether or not they exist yet.
	Files []string
	// Found reports whether it seems to be installed.
	Found bool

	format format
	// serversKey is the top-level key that holds its servers.
	serversKey string
	// typed is set if its entries say "type": "stdio" or "http".
	typed bool
	// urlKey and headersKey are where an HTTP entry goes. Without a urlKey it only starts local programs.
	urlKey, headersKey string
}

const (
	claudeDesktop = "claude-desktop"
	codex         = "codex"
)

// Clients returns the agent programs whose files are known, installed or not.
func Clients() []Client {
	user, _ := os.UserHomeDir() // Without these folders the paths are relative, and are dropped below.
	settings, _ := os.UserConfigDir()
	clients := []Client{
		{
			ID: claudeDesktop, Title: "Claude Desktop", Files: claudeDesktopFiles(settings),
			format: jsonFormat{}, serversKey: "mcpServers",
		},
		{
			ID: "claude-code", Title: "Claude Code", Files: []string{filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), user), ".claude.json")},
			format: jsonFormat{}, serversKey: "mcpServers", typed: true, urlKey: "url", headersKey: "headers",
		},
		{
			ID: codex, Title: "Codex", Files: []string{filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(user, ".codex")), "config.toml")},
			format: tomlFormat{}, serversKey: "mcp_servers", urlKey: "url", headersKey: "http_headers",
		},
		{
			ID: "cursor", Title: "Cursor", Files: []string{filepath.Join(user, ".cursor", "mcp.json")},
			format: jsonFormat{}, serversKey: "mcpServers", urlKey: "url", headersKey: "headers",
		},
		{
			ID: "vscode", Title: "VS Code", Files: []string{filepath.Join(settings, "Code", "User", "mcp.json")},
			format: jsonFormat{}, serversKey: "servers", typed: true, urlKey: "url", headersKey: "headers",
		},
		{
			ID: "gemini", Title: "Gemini CLI", Files: []string{filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), user), ".gemini", "settings.json")},
			format: jsonFormat{}, serversKey: "mcpServers", urlKey: "httpUrl", headersKey: "headers",
		},
		{
			ID: "hermes", Title: "Hermes", Files: hermesFiles(user),
			format: yamlFormat{}, serversKey: "mcp_servers", urlKey: "url", headersKey: "headers",
		},
	}
	for i := range clients {
		c := &clients[i]
		c.Files = slices.DeleteFunc(c.Files, func(file string) bool { return !filepath.IsAbs(file) })
		c.Found = slices.ContainsFunc(c.Files, func(file string) bool {
			folder := filepath.Dir(file)
			return exists(file) || folder != filepath.Clean(user) && exists(folder)
		})
	}
	return clients
}

// Named returns the client with that ID or title, in any case. Any other name gives a client that
// has no files and prints the JSON that most programs read; with no name it announces its own.
func Named(name string) Client {
	squeeze := strings.NewReplacer(" ", "", "-", "", "_", "").Replace
	for _, c := range Clients() {
		if strings.EqualFold(squeeze(name), squeeze(c.ID)) || strings.EqualFold(squeeze(name), squeeze(c.Title)) {
			return c
		}
	}
	return Client{ID: name, Title: name, format: jsonFormat{}, serversKey: "mcpServers", urlKey: "url", headersKey: "headers"}
}

const claudeDesktopFile = "claude_desktop_config.json"

// claudeDesktopFiles returns the file of each kind of install that is present, the MSIX package's first.
func claudeDesktopFiles(settings string) []string {
	classic := filepath.Join(settings, "Claude", claudeDesktopFile)
	msix := filepath.Join(os.Getenv("LOCALAPPDATA"), "Packages", "Claude_pzs8sxrjxfjjc")
	if !exists(msix) {
		return []string{classic}
	}
	files := []string{filepath.Join(msix, "LocalCache", "Roaming", "Claude", claudeDesktopFile)}
	if exists(filepath.Dir(classic)) {
		files = append(files, classic)
	}
	return files
}

// hiddenBy returns the file that the client reads until file is created, if there is one. An MSIX
// package sees the user's own copy only while it has none itself.
func (c Client) hiddenBy(file string) (string, bool) {
	if c.ID == claudeDesktop && len(c.Files) == 2 && file == c.Files[0] && !exists(file) {
		return c.Files[1], true
	}
	return "", false
}

// hermesFiles returns the file of the default profile and of every other.
func hermesFiles(user string) []string {
	root := filepath.Join(user, ".hermes")
	if runtime.GOOS == "windows" {
		root = filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes")
	}
	root = cmp.Or(os.Getenv("HERMES_HOME"), root)
	files := []string{filepath.Join(root, "config.yaml")}
	profiles, _ := os.ReadDir(filepath.Join(root, "profiles")) // Most people have only the default.
	for _, profile := range profiles {
		folder := filepath.Join(root, "profiles", profile.Name())
		if info, err := os.Stat(folder); err == nil && info.IsDir() && !strings.HasPrefix(profile.Name(), ".") {
			files = append(files, filepath.Join(folder, "config.yaml"))
		}
	}
	return files
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
