package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxTextBytes is generous because Claude Code keeps its history in its settings file.
const maxTextBytes = 64 << 20

var (
	utf8BOM    = []byte("\uFEFF")
	lf         = []byte("\n")
	lineEnding = regexp.MustCompile(`\r\n?|\n`)
)

// Text is a file that a person edits, apart from the way in which their editor saved it.
type Text struct {
	// Body is UTF-8 without a byte order mark. All its lines end in LF, unless the file mixes endings.
	Body []byte
	// Raw is the file's bytes, and nil if there is no file.
	Raw []byte

	path string
	mode fs.FileMode
	// ending is what ends every line in the file, and unended whether the last line lacks it.
	ending  []byte
	unended bool
}

// ReadText reads a text file. One that is missing reads as empty.
func ReadText(path string) (Text, error) {
	text := Text{path: followLinks(path), mode: 0o600, ending: lf}
	info, err := os.Stat(text.path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return text, fmt.Errorf("it is a link to %s, which is missing", target)
		}
		return text, nil
	} else if err != nil {
		return text, err
	}
	if info.Size() > maxTextBytes {
		return text, fmt.Errorf("the file is larger than %d MB", maxTextBytes>>20)
	}
	text.mode = info.Mode().Perm()
	if text.Raw, err = readFile(text.path); err != nil {
		return text, err
	}
	if text.Body, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text.Raw); err != nil {
		return text, err
	}
	if first := lineEnding.Find(text.Body); first != nil && !bytes.ContainsAny(bytes.ReplaceAll(text.Body, first, nil), "\r\n") {
		text.ending, text.Body = first, bytes.ReplaceAll(text.Body, first, lf)
	}
	if text.unended = len(text.Body) > 0 && !bytes.HasSuffix(text.Body, lf); text.unended {
		text.Body = append(text.Body, '\n')
	}
	return text, nil
}

// Save replaces the file with body, in UTF-8. Line endings, a byte order mark, permissions and
// links to the file stay as they were.
func (t Text) Save(body []byte) error {
	if t.mode&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	if t.unended {
		body = bytes.TrimSuffix(body, lf)
	}
	body = bytes.ReplaceAll(body, lf, t.ending)
	if bytes.HasPrefix(t.Raw, utf8BOM) {
		body = append(bytes.Clone(utf8BOM), body...)
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o700); err != nil {
		return err
	}
	return WriteFile(t.path, body, t.mode)
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
