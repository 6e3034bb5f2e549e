// Package notes keeps a playbook for each site: a Markdown file of what agents learned there, which
// people can read and edit. All the text that it returns is untrusted.
package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/page/redact"
	"tabwarden/broker/policy"
)

// The bounds, in characters where they are about text.
const (
	maxSites     = 2000
	maxFileBytes = 256 << 10
	maxNote      = 2000
	maxAllNotes  = 12000
	maxHistory   = 30
	maxRead      = 18000
	briefLines   = 5
	maxBriefLine = 200
)

var (
	fileSafeHost = regexp.MustCompile(`^[a-z0-9_:][a-z0-9_:-]*(\.[a-z0-9_-]+)*$`)
	// Windows takes these for devices, whatever follows the first dot.
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// Book is the folder of playbooks. It is safe for concurrent use.
type Book struct {
	dir string
	now func() time.Time
	mu  sync.Mutex
}

// Open returns the playbooks in a folder, which is made when the first one is.
func Open(dir string) *Book { return &Book{dir: dir, now: time.Now} }

// Site returns the name of the playbook for a URL or a host: the host without its port and
// without www., m., mobile. or amp.
func Site(urlOrHost string) (string, error) {
	address, err := policy.Address(urlOrHost)
	host := policy.Host(address)
	if err != nil || len(host) > 200 || !fileSafeHost.MatchString(host) {
		return "", model.Fail(model.InvalidArgument, "%.80q is not a site. Give a host such as example.com, or a URL.", urlOrHost)
	}
	for _, edition := range []string{"www.", "m.", "mobile.", "amp."} {
		if host != policy.Site(address) {
			host = strings.TrimPrefix(host, edition)
		}
	}
	return host, nil
}

// Read returns a site's playbook, or says that it has none.
func (b *Book) Read(urlOrHost string) (string, error) {
	site, file, err := b.load(urlOrHost)
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(strings.Join(parse(file.Body), "\n"))
	if text == "" {
		return fmt.Sprintf("No notes on %s yet. Record what you learn that would save the next visit some calls.", site), nil
	}
	if text = scrub(text); utf8.RuneCountInString(text) > maxRead {
		text = fmt.Sprintf("%s\n(The rest is left out. The person can shorten %s.)", clip(text, maxRead), b.path(site))
	}
	return text, nil
}

// Brief returns a few lines for a first visit to a URL, or none if its site has no notes.
func (b *Book) Brief(url string) (site string, lines []string) {
	site, file, err := b.load(url)
	if err != nil {
		return site, nil
	}
	book := parse(file.Body)
	advice := book.advice()
	if len(advice) == 0 {
		return site, nil
	}
	status := book.status()
	if status == stale {
		status += ", since they failed twice in a row; check before relying on them"
	}
	lines = []string{fmt.Sprintf("notes on %s (%s); browser_notes reads them all:", site, status)}
	for _, line := range advice[:min(len(advice), briefLines)] {
		lines = append(lines, "- "+clip(scrub(line), maxBriefLine))
	}
	return site, lines
}

// Record adds a note, an outcome of following the playbook (success, partial or fail), or both.
// It returns a sentence about what it did.
func (b *Book) Record(urlOrHost, text, outcome string) (string, error) {
	if err := checkRecord(text, outcome); err != nil {
		return "", err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	site, file, err := b.load(urlOrHost)
	if err != nil {
		return "", err
	}
	if file.Raw == nil {
		if others, _ := os.ReadDir(b.dir); len(others) >= maxSites {
			return "", model.Fail(model.StorageFailed, "There are notes on %d sites already. Ask the person to remove some from %s.", maxSites, b.dir)
		}
	}
	book, day, remarks := parse(file.Body).orNew(site), b.now().Format(time.DateOnly), ""
	if text = oneLine(text); text != "" {
		clean := scrub(text)
		if clean != text {
			remarks += " What looked like a secret was replaced with " + redact.Mark + "."
		}
		if dropped := book.addNote(day, clean); dropped > 0 {
			remarks += fmt.Sprintf(" The oldest notes (%d) made room.", dropped)
		}
	}
	if outcome != "" {
		book.addOutcome(day, outcome)
	}
	if err := file.Save([]byte(strings.Join(book, "\n") + "\n")); err != nil {
		return "", model.Fail(model.StorageFailed, "Cannot save %s: %v. Check the disk's free space and the file's permissions.", b.path(site), err)
	}
	return fmt.Sprintf("Recorded for %s. Status: %s.%s", site, book.status(), remarks), nil
}

func checkRecord(text, outcome string) error {
	switch {
	case outcome != "" && outcome != success && outcome != partial && outcome != fail:
		return model.Fail(model.InvalidArgument, "%.40q is not an outcome. Give success, partial or fail.", outcome)
	case utf8.RuneCountInString(text) > maxNote:
		return model.Fail(model.PayloadTooLarge, "A note holds at most %d characters. Shorten it, or record several.", maxNote)
	case oneLine(text) == "" && outcome == "":
		return model.Fail(model.InvalidArgument, "There is nothing to record. Give text, an outcome or both.")
	}
	return nil
}

func (b *Book) load(urlOrHost string) (site string, file home.Text, err error) {
	if site, err = Site(urlOrHost); err != nil {
		return "", file, err
	}
	path := b.path(site)
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return site, file, model.Fail(model.PayloadTooLarge, "%s is over %d kB. Ask the person to shorten it.", path, maxFileBytes>>10)
	}
	if file, err = home.ReadText(path); err != nil {
		return site, file, model.Fail(model.StorageFailed, "Cannot read %s: %v. Check the file's permissions.", path, err)
	}
	if !utf8.Valid(file.Body) {
		return site, file, model.Fail(model.StorageFailed, "%s is not UTF-8 text. Ask the person to save it as UTF-8.", path)
	}
	return site, file, nil
}

func (b *Book) path(site string) string {
	if deviceName.MatchString(site) {
		site = "_" + site
	}
	return filepath.Join(b.dir, strings.ReplaceAll(site, ":", "_")+".md")
}

// oneLine keeps a note from adding headings, a status or history of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func clip(text string, length int) string {
	if letters := []rune(text); len(letters) > length {
		return string(letters[:length]) + "…"
	}
	return text
}
