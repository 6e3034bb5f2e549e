package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwarden/broker/model"
)

const maxInputBytes = 16 << 20

// decoded undoes the byte order mark and the UTF-16 that PowerShell and Notepad write.
func decoded(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// readFile reads a text file, or standard input if the name is "-" or empty.
func (s *shell) readFile(ctx context.Context, name string) (string, error) {
	source := s.in
	if name = cmp.Or(name, "-"); name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", usage("Cannot read the file: %v. Check its name.", err)
		}
		defer file.Close()
		source = file
	} else if isTerminal(source) {
		s.remark("Reading standard input. End it with Ctrl+D, or on Windows Ctrl+Z and Enter.")
	}
	data, err := interruptibly(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(decoded(source), maxInputBytes+1)) })
	switch {
	case err != nil:
		return "", cmp.Or(ctx.Err(), usage("Cannot read %s: %v. Check its name.", source.Name(), err))
	case len(data) > maxInputBytes:
		return "", model.Fail(model.PayloadTooLarge, "%s is over %d MB. Split it.", source.Name(), maxInputBytes>>20)
	case !utf8.Valid(data):
		return "", usage("%s is not UTF-8 text. Save it as UTF-8.", source.Name())
	}
	return string(data), nil
}

// readJSON returns an argument that is JSON itself, or else the text of the file that it names.
func (s *shell) readJSON(ctx context.Context, argument string) (string, error) {
	if text := strings.TrimSpace(argument); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return text, nil
	}
	return s.readFile(ctx, argument)
}

// agrees puts a question to whoever is at the terminal. A script is taken at its word.
func (s *shell) agrees(ctx context.Context, question string) bool {
	if !isTerminal(s.in) {
		return true
	}
	fmt.Fprint(s.errOut, printable(question), " [y/N] ")
	answer, _ := interruptibly(ctx, func() (string, error) { return bufio.NewReader(s.in).ReadString('\n') })
	return strings.HasPrefix(strings.ToLower(answer), "y")
}

// interruptibly lets Ctrl+C end a wait for input.
func interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, none T
	ended := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
