package extra

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// maxFetch keeps a response, once encoded, within what the extension can send.
const maxFetch = 32 << 20

type fetched struct {
	// Forbidden names a header that a page may not set. Nothing was sent then.
	Forbidden string
	Failure   string
	Status    int
	URL, Type string
	Body      []byte
}

// fetch makes a request from the page's origin, with its cookies.
func fetch(c *call, args dataArgs) (string, error) {
	request, err := c.fetchRequest(args)
	if err != nil {
		return "", err
	}
	if args.SaveAs == "" {
		response, summary, err := c.sendFetch(request, args)
		if err != nil {
			return "", err
		}
		if !isText(response.Body) {
			return summary + "\nThe body is not UTF-8 text. Give save_as to keep it.", nil
		}
		return summary + "\n" + page.Escape(string(response.Body)), nil
	}
	// The file comes first, so that a bad name cannot waste a request that must not be repeated.
	var summary string
	saved, err := c.save(args.SaveAs, "", func(w io.Writer) (err error) {
		var response fetched
		if response, summary, err = c.sendFetch(request, args); err == nil {
			_, err = w.Write(response.Body)
		}
		return err
	})
	return strings.TrimSpace(summary + "\n" + saved), err
}

func (c *call) fetchRequest(args dataArgs) (object, error) {
	headers, err := parseHeaders(args.Headers)
	if err != nil {
		return nil, err
	}
	if len(args.Form) > 0 {
		if args.Value != nil {
			return nil, invalid("A request has one body. Give either value or form.")
		}
		var fields []string
		for _, field := range args.Form {
			name, value, _ := strings.Cut(field, "=")
			fields = append(fields, url.QueryEscape(name)+"="+url.QueryEscape(value))
		}
		args.Value = new(strings.Join(fields, "&"))
		headers["Content-Type"] = cmp.Or(headers["Content-Type"], "application/x-www-form-urlencoded")
	}
	method := cmp.Or(args.Method, http.MethodGet)
	if args.Value != nil {
		method = cmp.Or(args.Method, http.MethodPost)
		headers["Content-Type"] = cmp.Or(headers["Content-Type"], typeOfBody(*args.Value))
	}

	top, err := c.mainFrame(c.tab())
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(top.URL)
	if err == nil {
		address, err = address.Parse(args.URL)
	}
	if err != nil {
		return nil, invalid("%q is not a URL. Give a full one, or a path on the tab's site.", args.URL)
	}
	admitted, err := c.Admit(c, address.String())
	return object{
		"url": admitted, "method": method, "headers": headers, "body": args.Value,
		"maxBytes": maxFetch, "timeout": timeLimit(args).Milliseconds(),
	}, err
}

func (c *call) sendFetch(request object, args dataArgs) (response fetched, summary string, err error) {
	// The script gives up first, and says why.
	limit := timeLimit(args) + 10*time.Second
	if err := c.evaluate(c.tab(), evaluation{ownWorld, invoke("fetch", request), limit}, &response); err != nil {
		return fetched{}, "", err
	}
	switch {
	case response.Forbidden != "":
		return fetched{}, "", invalid("Only the browser may set the header %s. Leave it out.", response.Forbidden)
	case response.Failure != "":
		return fetched{}, "", model.Fail(model.FetchFailed,
			"The fetch ended with %s, and the server may have acted on it. For another site, fetch from a tab on that site.", page.Quote(response.Failure))
	case !c.MayRead(response.URL):
		return fetched{}, "", model.Fail(model.SiteBlocked, "The request was sent, and redirected to a site that the rules close to you. Ask the person if you need it.")
	}
	return response, fmt.Sprintf("status %d from %s, %s, %s",
		response.Status, page.Escape(response.URL), page.Quote(response.Type), size(int64(len(response.Body)))), nil
}

func parseHeaders(lines []string) (map[string]string, error) {
	headers := map[string]string{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, invalid("%q is not a header. Write it as Name: value.", line)
		}
		headers[http.CanonicalHeaderKey(name)] = strings.TrimSpace(value)
	}
	return headers, nil
}

func typeOfBody(body string) string {
	if gjson.Valid(body) {
		return "application/json"
	}
	return http.DetectContentType([]byte(body))
}
