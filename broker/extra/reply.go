package extra

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// maxReply leaves room in 20,000 characters for the header and the last line.
const maxReply = 19_000

// cut returns the part of a body that the action's cursor points at, a byte offset.
func (a Action) cut(body string) string {
	start, _ := strconv.Atoi(a.cursor)
	if start == 0 && len(body) <= maxReply {
		return body
	}
	start = min(start, len(body))
	end := min(start+maxReply, len(body))
	for end < len(body) && !utf8.RuneStart(body[end]) {
		end--
	}
	if lineEnd := strings.LastIndexByte(body[start:end], '\n'); end < len(body) && lineEnd > maxReply/2 {
		end = start + lineEnd + 1
	}
	part := body[start:end]
	if start > 0 && body[start-1] != '\n' {
		// What began inside a line must not pass for the start of one of ours.
		part = "…" + part
	}
	part, left := strings.TrimSuffix(part, "\n"), utf8.RuneCountInString(body[end:])
	switch {
	case left == 0:
		return part
	case a.Mutates:
		return fmt.Sprintf("%s\n… %d more characters were left out.", part, left)
	}
	return fmt.Sprintf("%s\n… %d more characters: cursor=%d", part, left, end)
}

// list is a reply of the lines that hold the text to find, under their count.
func list(noun string, lines []string, find string) string {
	kept := []string{""}
	for _, line := range lines {
		if hasText(line, find) {
			kept = append(kept, page.Escape(line))
		}
	}
	kept[0] = count(len(kept)-1, noun)
	return strings.Join(kept, "\n")
}

func hasText(text, find string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(find))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// exact quotes a value on one line without changing it.
func exact(value string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(quoted.String(), "\n")
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%d B", bytes)
}

var chromeID = regexp.MustCompile(`(?i)(id:?) \w*\d\w*`)

// refused passes on the browser's reason without the browser's own IDs.
func refused(reason string) error {
	return model.Fail(model.BrowserRefused, "The browser refused: %s. Check the arguments and the tab.",
		page.Quote(chromeID.ReplaceAllString(reason, "$1")))
}

// save writes a new file, and leaves none behind if that fails.
func (c *call) save(name, usual string, write func(io.Writer) error) (string, error) {
	file, err := c.CreateFile(cmp.Or(name, usual))
	if err != nil {
		return "", err
	}
	err = write(file)
	written, _ := file.Seek(0, io.SeekCurrent)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = model.Fail(model.StorageFailed, "The file could not be written: %v. Free some space and try again.", failure.Err)
		}
		return "", err
	}
	return fmt.Sprintf("saved %s (%s)", file.Name(), size(written)), nil
}
