package extra

import (
	"cmp"
	"fmt"
	"path"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/page/redact"
)

// maxRowsAsked is how many rows the browser is asked for, before the rules and the limit apply.
const maxRowsAsked = 20_000

func listHistory(c *call, args dataArgs) (string, error) {
	query := object{"text": args.Find, "startTime": 0, "maxResults": min(10*rowLimit(args)+1000, maxRowsAsked)}
	for _, bound := range []struct {
		key, day  string
		daysAfter int
	}{{"startTime", args.Since, 0}, {"endTime", args.Until, 1}} {
		if bound.day == "" {
			continue
		}
		day, err := time.ParseInLocation(time.DateOnly, bound.day, time.Local)
		if err != nil {
			return "", invalid("%q is not a day. Write it like 2026-01-31.", bound.day)
		}
		query[bound.key] = day.AddDate(0, 0, bound.daysAfter).UnixMilli()
	}
	var visits []struct {
		URL, Title    string
		LastVisitTime float64
	}
	if err := c.chrome(&visits, "history.search", query); err != nil {
		return "", err
	}
	skipped := map[string]bool{}
	if args.SkipOpen {
		listed, err := c.listed()
		if err != nil {
			return "", err
		}
		for _, tab := range c.OwnTabs() {
			skipped[listed[tab.id].URL] = true
		}
	}
	var lines []string
	for _, visit := range visits {
		if !skipped[visit.URL] && c.MayRead(visit.URL) {
			// A form may have put a password into the address, which is also the title of a page that has none.
			address, title := redact.Named(visit.URL), redact.Named(visit.Title)
			lines = append(lines, fmt.Sprintf("%s %s %s", minute(time.UnixMilli(int64(visit.LastVisitTime))), address, exact(title)))
		}
	}
	return limited("page", lines, args), nil
}

type bookmark struct {
	ID, URL, Title string
	Children       []bookmark
}

func listBookmarks(c *call, args dataArgs) (string, error) {
	var roots []bookmark
	if err := c.chrome(&roots, "bookmarks.getTree"); err != nil {
		return "", err
	}
	var lines []string
	var walk func(nodes []bookmark, folder string)
	walk = func(nodes []bookmark, folder string) {
		for _, node := range nodes {
			if node.URL == "" {
				walk(node.Children, path.Join(folder, node.Title))
			} else if c.MayRead(node.URL) {
				lines = append(lines, fmt.Sprintf("%s %s in %s", node.URL, exact(node.Title), exact(folder)))
			}
		}
	}
	walk(roots, "")
	return list("bookmark", lines, args.Find), nil
}

func addBookmark(c *call, args dataArgs) (string, error) {
	url, err := c.Admit(c, args.URL)
	if err == nil {
		err = c.chrome(nil, "bookmarks.create", object{"url": url, "title": cmp.Or(args.Name, url)})
	}
	if err != nil {
		return "", err
	}
	return "bookmarked " + page.Escape(url), nil
}

// deleteBookmark removes the bookmarks of one URL, and with a name only those of that title.
func deleteBookmark(c *call, args dataArgs) (string, error) {
	url, err := c.Admit(c, args.URL)
	if err != nil {
		return "", err
	}
	query := object{"url": url}
	if args.Name != "" {
		query["title"] = args.Name
	}
	var found []bookmark
	if err := c.chrome(&found, "bookmarks.search", query); err != nil {
		return "", err
	}
	if len(found) == 0 {
		return "", model.Fail(model.NotFound, "There is no such bookmark. List them with the bookmarks action.")
	}
	return each(c, found, func(b bookmark) (string, error) {
		return "deleted " + page.Quote(b.Title), c.chrome(nil, "bookmarks.remove", b.ID)
	})
}
