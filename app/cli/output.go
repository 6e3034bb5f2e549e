package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

const maxCellWidth = 70

// printable spells out the characters that could steer a terminal or reorder a line, in the form
// that JSON has for them, so that a JSON text keeps its meaning.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069' {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func writeLine(to io.Writer, text string) {
	fmt.Fprintln(to, printable(strings.TrimSuffix(text, "\n")))
}

// say prints a line of the result.
func (s *shell) say(format string, args ...any) { writeLine(s.out, fmt.Sprintf(format, args...)) }

// remark prints a line beside the result.
func (s *shell) remark(format string, args ...any) { writeLine(s.errOut, fmt.Sprintf(format, args...)) }

func (s *shell) printJSON(value any) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value printed came from JSON or is plain data.
	writeLine(s.out, text.String())
}

// show prints a value as JSON, or has forPeople print it.
func (s *shell) show(value any, forPeople func()) {
	if s.json {
		s.printJSON(value)
	} else {
		forPeople()
	}
}

// done says that a command without a result worked.
func (s *shell) done(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	s.show(map[string]any{"ok": true, "message": message}, func() { s.say("%s", message) })
}

// list prints things as a JSON array or as a table. header has its columns separated by commas.
func list[T any](s *shell, things []T, ifNone, header string, row func(T) []string) {
	s.show(append([]T{}, things...), func() {
		if len(things) == 0 {
			s.say("%s", ifNone)
			return
		}
		rows := [][]string{strings.Split(header, ",")}
		for _, thing := range things {
			rows = append(rows, row(thing))
		}
		s.table(rows)
	})
}

// table aligns columns by their width on screen. All but the last are cut to maxCellWidth.
func (s *shell) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = printable(oneLine(row[i]))
			widths[i] = min(max(widths[i], runewidth.StringWidth(row[i])), maxCellWidth)
		}
	}
	for _, row := range rows {
		for i := range len(row) - 1 {
			row[i] = runewidth.FillRight(runewidth.Truncate(row[i], widths[i], "…"), widths[i])
		}
		s.say("%s", strings.TrimRight(strings.Join(row, "  "), " "))
	}
}

// when returns word if the condition holds.
func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress counts the seconds on a terminal until stop is called. Quick work shows nothing.
func (s *shell) progress(label string) (stop func()) {
	if !isTerminal(s.errOut) {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		line := ""
		for seconds := 1; ; seconds++ {
			select {
			case <-time.After(time.Second):
				line = fmt.Sprintf("%s... %d s", label, seconds)
				fmt.Fprint(s.errOut, line+"\r")
			case <-stopping:
				fmt.Fprint(s.errOut, when(line != "", strings.Repeat(" ", len(line))+"\r"))
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
