package extra

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/page/redact"
)

const downloadPoll = 200 * time.Millisecond

// download is a row of the browser's download list. Agents know it by its file's name.
type download struct {
	ID                             int
	Filename, URL, FinalURL, State string
	Error                          string
	Paused                         bool
	BytesReceived                  int64
	StartTime                      time.Time
}

func (d download) name() string { return filepath.Base(d.Filename) }

func (d download) running() bool { return d.State == "in_progress" }

func (d download) String() string {
	state := "complete"
	switch {
	case d.Paused && d.running():
		state = "paused"
	case d.running():
		state = "running"
	case d.Error == "USER_CANCELED":
		state = "cancelled"
	case d.Error != "":
		state = "failed (" + d.Error + ")"
	}
	return fmt.Sprintf("%s %s %s %s from %.300s", minute(d.StartTime), exact(d.name()), state, size(d.BytesReceived), redact.Named(d.URL))
}

// downloads returns those from sites that the rules allow, the newest first.
func (c *call) downloads(keep func(download) bool) ([]download, error) {
	var all []download
	err := c.chrome(&all, "downloads.search", object{"orderBy": []string{"-startTime"}, "limit": maxRowsAsked})
	return slices.DeleteFunc(all, func(d download) bool {
		return d.Filename == "" || !keep(d) || !c.MayRead(d.URL) || !c.MayRead(d.FinalURL)
	}), err
}

func listDownloads(c *call, args dataArgs) (string, error) {
	found, err := c.downloads(func(d download) bool { return hasText(d.String(), args.Find) })
	if err != nil {
		return "", err
	}
	var lines []string
	for _, d := range found {
		lines = append(lines, d.String())
	}
	return limited("download", lines, args), nil
}

// waitDownload waits until the newest download with that text in its name has ended.
func waitDownload(c *call, args dataArgs) (string, error) {
	for deadline := time.After(timeLimit(args)); ; {
		found, err := c.downloads(func(d download) bool { return hasText(d.name(), args.Name) })
		switch {
		case err != nil:
			return "", err
		case len(found) > 0 && found[0].Error != "":
			return page.Escape(found[0].String()), model.Fail(model.DownloadFailed, "The download did not finish. Start it again.")
		case len(found) > 0 && !found[0].running():
			return page.Escape(found[0].String()), nil
		}
		select {
		case <-time.After(downloadPoll):
		case <-c.Done():
			return "", c.Err()
		case <-deadline:
			return "", model.Fail(model.Timeout, "No download named like %q ended in %s. List the downloads, or wait again.", args.Name, timeLimit(args))
		}
		if err := c.Proceed(); err != nil {
			return "", err
		}
	}
}

func (c *call) newestDownload(name string) (download, error) {
	found, err := c.downloads(func(d download) bool { return d.name() == name })
	if err != nil {
		return download{}, err
	}
	if len(found) == 0 {
		return download{}, model.Fail(model.NotFound, "No download is named %q. List them with the downloads action.", name)
	}
	return found[0], nil
}

// controlDownload replies with the state that the download is in afterwards.
func controlDownload(function string) func(*call, dataArgs) (string, error) {
	return func(c *call, args dataArgs) (string, error) {
		d, err := c.newestDownload(args.Name)
		if err != nil {
			return "", err
		}
		if d.State == "complete" {
			return "", model.Fail(model.NotApplied, "%q is complete already. There is nothing to %s.", args.Name, function)
		}
		if err := c.chrome(nil, "downloads."+function, d.ID); err != nil {
			return "", err
		}
		if d, err = c.newestDownload(args.Name); err != nil {
			return "", err
		}
		return page.Escape(d.String()), nil
	}
}

func eraseDownload(c *call, args dataArgs) (string, error) {
	d, err := c.newestDownload(args.Name)
	if err == nil {
		err = c.chrome(nil, "downloads.erase", object{"id": d.ID})
	}
	if err != nil {
		return "", err
	}
	return "took " + page.Quote(d.name()) + " off the list; a finished file stays", nil
}

// deleteDownload deletes a file that is still where the browser put it.
func deleteDownload(c *call, args dataArgs) (string, error) {
	d, err := c.newestDownload(args.Name)
	if err != nil {
		return "", err
	}
	// Chrome would report success for a file that has been moved away.
	if _, err := os.Lstat(d.Filename); err != nil || d.State != "complete" {
		return "", model.Fail(model.FileNotFound,
			"%q is not in the browser's downloads folder. What you downloaded is in the exchange folder: use delete_file.", args.Name)
	}
	if err := c.askToDelete(d.Filename); err != nil {
		return "", err
	}
	if err := c.chrome(nil, "downloads.removeFile", d.ID); err != nil {
		return "", err
	}
	return "deleted " + page.Quote(d.name()), nil
}
