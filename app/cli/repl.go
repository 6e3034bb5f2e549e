package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/peterh/liner"
	"github.com/spf13/cobra"

	"tabwarden/broker/home"
	"tabwarden/broker/page/redact"
)

const (
	historyFile = "repl-history"
	maxHistory  = 500
)

// remembered are the commands whose lines reach the history file. The others may carry what is typed into a page.
var remembered = []string{"open", "nav", "read", "content", "interactive", "shot", "run", "batch", "click", "hover", "check", "uncheck", "scroll", "console", "net", "tabs", "status"}

func (s *shell) replCommand() *cobra.Command {
	command := s.toolCommand("repl", "Type commands one after another, on the tab shown in the prompt", cobra.NoArgs, func(context.Context, []string) error {
		s.releaseSignals() // Each line catches them while it runs.
		if isTerminal(s.in) && isTerminal(s.out) {
			return s.converse()
		}
		return s.runLines()
	})
	command.Long = command.Short + `.

Each line is a command without "tabwarden". open moves to its new tab, and "use t3" to another. The
rest of a line after eval, act or "call TOOL" needs no quotes. exit or Ctrl+D leaves.`
	return command
}

// runLines runs piped lines, and stops at the first that fails.
func (s *shell) runLines() error {
	lines := bufio.NewScanner(decoded(s.in))
	lines.Buffer(nil, maxInputBytes)
	for lines.Scan() {
		if code, leave := s.runLine(lines.Text()); leave || code != exitDone {
			return shown(code)
		}
	}
	return lines.Err()
}

func (s *shell) converse() error {
	saved, _ := home.ReadText(s.home.Path(historyFile)) // Without it the REPL starts with no history.
	history := slices.Collect(strings.Lines(string(saved.Body)))
	kept := slices.Clone(history)
	s.say("Type a command such as open example.com, or help, or exit.")
	for {
		line, err := s.prompt(history)
		if errors.Is(err, liner.ErrPromptAborted) {
			continue
		} else if errors.Is(err, io.EOF) {
			s.say("")
			return nil
		} else if err != nil {
			return err
		}
		if _, leave := s.runLine(line); leave {
			return nil
		}
		if words := strings.Fields(line); len(words) > 0 {
			history = append(history, line+"\n")
			if slices.Contains(remembered, words[0]) && redact.Named(line) == line {
				kept = append(kept, line+"\n")
				_ = saved.Save([]byte(strings.Join(kept[max(0, len(kept)-maxHistory):], "")))
			}
		}
	}
}

// prompt reads one line. The terminal is in its usual mode again while the command runs.
func (s *shell) prompt(history []string) (string, error) {
	editor := liner.NewLiner()
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	for _, line := range history {
		editor.AppendHistory(strings.TrimSuffix(line, "\n"))
	}
	editor.SetCompleter(func(typed string) (matches []string) {
		for _, command := range s.forLine().root().Commands() {
			if strings.HasPrefix(command.Name(), typed) {
				matches = append(matches, command.Name()+" ")
			}
		}
		return matches
	})
	return editor.Prompt(printable(cmp.Or(s.tab, "tabwarden")) + "> ")
}

func (s *shell) forLine() *shell {
	return &shell{in: s.in, out: s.out, errOut: s.errOut, home: s.home, program: s.program, options: s.options}
}

func (s *shell) runLine(text string) (code int, leave bool) {
	words := splitLine(text)
	switch command := optional(words, 0); command {
	case "":
	case "exit", "quit":
		return exitDone, true
	case "use":
		s.tab = tabRef(optional(words, 1))
	case "repl", "mcp", "serve":
		return s.fail(usage("%s does not run inside the REPL. Leave with exit first.", command)), false
	default:
		line := s.forLine()
		code = line.execute(words)
		if command == "open" && code == exitDone {
			s.tab = line.lastTab
		} else if command == "close" && code == exitDone && len(words) == 1 {
			s.tab = ""
		}
	}
	return code, false
}

// splitLine splits at spaces outside quotes. Unlike a shell it keeps \ and #, for paths and selectors.
func splitLine(text string) (words []string) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "#") {
		return nil
	}
	if raw := regexp.MustCompile(`^(eval|act|call\s+\w+)\s+((?:[^-]|-[^-a-z]).*)$`).FindStringSubmatch(text); raw != nil {
		return append(strings.Fields(raw[1]), "--", raw[2])
	}
	for _, word := range regexp.MustCompile(`((?:--[\w-]+|name|css|xpath)=)?(?:"([^"]*)"|'([^']*)')|(\S+)`).FindAllStringSubmatch(text, -1) {
		words = append(words, strings.Join(word[1:], ""))
	}
	return words
}
