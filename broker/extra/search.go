package extra

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"tabwarden/broker/browser"
	"tabwarden/broker/page"
)

const (
	searchesAtOnce = 8
	// searchTimeout keeps one stuck page from holding up the others' results.
	searchTimeout = 5 * time.Second
)

// search looks through the named tabs, or all of the session's own in the profile.
func search(c *call, args arrangeArgs) (string, error) {
	tabs := c.tabs
	if len(tabs) == 0 {
		tabs = c.OwnTabs()
	}
	listed, err := c.listed()
	if err != nil {
		return "", err
	}
	found := make([]string, len(tabs))
	var searches errgroup.Group
	searches.SetLimit(searchesAtOnce)
	for i, tab := range tabs {
		searches.Go(func() error {
			found[i] = c.searchTab(tab, listed[tab.id], args.Find)
			return nil
		})
	}
	_ = searches.Wait()
	if lines := strings.Join(found, ""); lines != "" {
		return strings.TrimSuffix(lines, "\n"), nil
	}
	return fmt.Sprintf("no match in %s", count(len(tabs), "tab")), nil
}

// searchTab returns the lines about one tab, or nothing if it surely does not match.
func (c *call) searchTab(tab *Tab, info browser.TabInfo, find string) string {
	if info.ID == "" || !tab.readable() || !c.MayRead(info.URL) {
		return tab.ref + " cannot be read now\n"
	}
	// A form may have put a password into the address, which is also the title of a page that has none.
	address, title := tab.page.Mask(info.URL), tab.page.Mask(info.Title)
	heading := fmt.Sprintf("%s %s %s\n", tab.ref, page.Escape(fmt.Sprintf("%.300s", address)), page.Quote(title))
	if find == "" {
		return heading
	}
	var passages []string
	if info.Discarded || c.evaluate(tab, evaluation{ownWorld, invoke("passages", find), searchTimeout}, &passages) != nil {
		return heading + "  its text could not be searched\n"
	}
	if len(passages) == 0 && !hasText(address, find) && !hasText(title, find) {
		return ""
	}
	for _, passage := range passages {
		heading += "  " + page.Quote(page.MaskCards(passage)) + "\n"
	}
	return heading
}
