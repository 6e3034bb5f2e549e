package extra

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

const (
	maxFilesListed = 10_000
	maxFileRead    = 8 << 20
)

func listFiles(c *call, args dataArgs) (string, error) {
	var lines []string
	// The walk follows no link, and passes over what it cannot read.
	_ = fs.WalkDir(os.DirFS(c.ExchangeFolder()), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && hasText(path, args.Find) {
			if info, err := entry.Info(); err == nil {
				lines = append(lines, fmt.Sprintf("%s %s %s", exact(path), size(info.Size()), minute(info.ModTime())))
			}
		}
		if len(lines) > maxFilesListed {
			return fs.SkipAll
		}
		return c.Err()
	})
	args.Limit = maxFilesListed
	return "in " + c.ExchangeFolder() + ": " + limited("file", lines, args), c.Err()
}

func readFile(c *call, args dataArgs) (string, error) {
	file, err := c.OpenFile(args.Name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileRead+1))
	switch {
	case err != nil:
		return "", model.Fail(model.FileNotFound, "%q cannot be read as a file. List the files and name one.", args.Name)
	case len(content) > maxFileRead:
		return "", model.Fail(model.PayloadTooLarge, "%s is over %d MiB. Open it with your own file tools.", file.Name(), maxFileRead>>20)
	case !isText(content):
		return "", model.Fail(model.Unsupported, "%s is not UTF-8 text. Open it with your own file tools.", file.Name())
	}
	return page.Escape(strings.TrimPrefix(string(content), "\uFEFF")), nil
}

func isText(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

func writeFile(c *call, args dataArgs) (string, error) {
	return c.save(args.Name, "", func(w io.Writer) error {
		_, err := io.WriteString(w, *args.Value)
		return err
	})
}

func deleteFile(c *call, args dataArgs) (string, error) {
	file, err := c.OpenFile(args.Name)
	if err != nil {
		return "", err
	}
	_ = file.Close()
	if err := c.askToDelete(file.Name()); err != nil {
		return "", err
	}
	if err := os.Remove(file.Name()); err != nil {
		return "", model.Fail(model.StorageFailed, "The file was not deleted: %v. Ask the person to delete it.", err)
	}
	return "deleted " + page.Escape(file.Name()), nil
}

// askToDelete asks every time, since the file may be the person's or another agent's.
func (c *call) askToDelete(path string) error {
	_, err := c.Approve(c, model.Step{Do: "delete " + path, Confirm: "The file is deleted for good."}, page.Target{})
	if err != nil {
		return err
	}
	return c.Proceed()
}
