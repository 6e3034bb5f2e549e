package adspower

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

// Profile is all that we keep of a row of AdsPower's, which also holds passwords and proxy logins.
type Profile struct {
	ID string
	// Name is the profile's serial number if it has no name. Names need not differ.
	Name string
	// Group is empty for an ungrouped profile.
	Group string
}

const (
	pageSize  = 100
	maxPages  = 1000
	ungrouped = "0"
)

// text copies a field, so that it does not keep the whole reply in memory.
func text(row gjson.Result, field string) string {
	return strings.Clone(strings.TrimSpace(row.Get(field).String()))
}

// eachRow goes through every page of a list, and visits each ID once though rows shift meanwhile.
func (c *Client) eachRow(ctx context.Context, path, idField string, visit func(id string, row gjson.Result)) error {
	seen := map[string]bool{}
	for page := 1; page <= maxPages; page++ {
		data, err := c.call(ctx, path, url.Values{"page": {strconv.Itoa(page)}, "page_size": {strconv.Itoa(pageSize)}}, nil)
		if err != nil {
			return err
		}
		rows, before := data.Get("list").Array(), len(seen)
		for _, row := range rows {
			if id := text(row, idField); id != "" && !seen[id] {
				seen[id] = true
				visit(id, row)
			}
		}
		// The reply names the page size that AdsPower really used.
		if len(rows) < cmp.Or(int(data.Get("page_size").Int()), pageSize) || len(seen) == before {
			return nil
		}
	}
	return model.Fail(model.PayloadTooLarge, "AdsPower lists more than %d pages. Sign in to it as a member who sees fewer groups.", maxPages)
}

// List returns every profile.
func (c *Client) List(ctx context.Context) ([]Profile, error) {
	var profiles []Profile
	err := c.eachRow(ctx, "user/list", "user_id", func(id string, row gjson.Result) {
		profile := Profile{ID: id, Name: cmp.Or(text(row, "name"), text(row, "serial_number"), id)}
		if text(row, "group_id") != ungrouped {
			profile.Group = text(row, "group_name")
		}
		profiles = append(profiles, profile)
	})
	if err != nil {
		return nil, err
	}
	c.pace.SetLimit(allowance(len(profiles)))
	return profiles, nil
}

// Create makes a profile with AdsPower's default fingerprint and no proxy, and its group if need be.
func (c *Client) Create(ctx context.Context, name, group string) (Profile, error) {
	groupID, group, err := c.group(ctx, strings.TrimSpace(group))
	if err != nil {
		return Profile{}, err
	}
	data, err := c.call(ctx, "user/create", nil, map[string]any{
		"name":               name,
		"group_id":           groupID,
		"fingerprint_config": map[string]string{"automatic_timezone": "1"},
		"user_proxy_config":  map[string]string{"proxy_soft": "no_proxy"},
	})
	if err != nil {
		return Profile{}, err
	}
	return Profile{ID: text(data, "id"), Name: name, Group: group}, nil
}

// group finds or makes a group, and returns its name as AdsPower spells it.
func (c *Client) group(ctx context.Context, wanted string) (id, name string, err error) {
	if wanted == "" {
		return ungrouped, "", nil
	}
	err = c.eachRow(ctx, "group/list", "group_id", func(rowID string, row gjson.Result) {
		if rowName := text(row, "group_name"); name != wanted && strings.EqualFold(rowName, wanted) {
			id, name = rowID, rowName
		}
	})
	if err != nil || id != "" {
		return id, name, err
	}
	data, err := c.call(ctx, "group/create", nil, map[string]string{"group_name": wanted})
	return text(data, "group_id"), wanted, err
}

// Start opens a profile's browser, unless it is open, and returns its debugging endpoint.
func (c *Client) Start(ctx context.Context, id string) (wsURL string, err error) {
	// ip_tab=0 leaves out AdsPower's page that shows the IP address.
	data, err := c.call(ctx, "browser/start", url.Values{"user_id": {id}, "ip_tab": {"0"}}, nil)
	if err != nil {
		return "", err
	}
	if wsURL = text(data, "ws.puppeteer"); wsURL == "" {
		return "", model.Fail(model.Unsupported, "AdsPower opened the profile with no debugging endpoint, as it does for Firefox. Use a SunBrowser profile.")
	}
	return wsURL, nil
}

// Stop closes a profile's browser. One that is closed already is no error.
func (c *Client) Stop(ctx context.Context, id string) error {
	_, err := c.call(ctx, "browser/stop", url.Values{"user_id": {id}}, nil)
	if model.HasCode(err, model.AdsPowerRefused) && strings.Contains(err.Error(), "not open") {
		return nil
	}
	return err
}

// Open returns the debugging endpoints of the profiles that are open on this machine, by ID.
func (c *Client) Open(ctx context.Context) (map[string]string, error) {
	data, err := c.call(ctx, "browser/local-active", nil, nil)
	if err != nil {
		return nil, err
	}
	open := map[string]string{}
	for _, row := range data.Get("list").Array() {
		if wsURL := text(row, "ws.puppeteer"); wsURL != "" {
			open[text(row, "user_id")] = wsURL
		}
	}
	return open, nil
}
