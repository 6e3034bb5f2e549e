package extra

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"
)

// entry is the exchange in the form of HAR 1.2, without its secrets.
func (x *exchange) entry(ctx context.Context, mask masker) object {
	address, protocol := mask.url(x.request.URL), strings.ToUpper(x.response.Protocol)
	request := object{
		"method": x.request.Method, "url": address, "httpVersion": protocol, "queryString": queryPairs(address),
		"headers": headerPairs(x.request.Headers, mask), "cookies": []object{}, "headersSize": -1, "bodySize": -1,
	}
	if x.request.PostData != "" {
		request["postData"] = object{"mimeType": header(x.request.Headers, "Content-Type"), "text": x.request.PostData}
	}
	response := object{
		"status": x.response.Status, "statusText": x.response.StatusText, "httpVersion": protocol, "content": x.content(ctx, mask),
		"headers": headerPairs(x.response.Headers, mask), "cookies": []object{}, "headersSize": -1, "bodySize": -1,
		"redirectURL": mask.url(header(x.response.Headers, "Location")), "_transferSize": x.transferSize,
	}
	if x.failure != "" {
		response["_error"] = x.failure
	}
	timings, total := x.timings()
	return object{
		"startedDateTime": time.UnixMicro(int64(x.wallTime * 1e6)).UTC().Format("2006-01-02T15:04:05.000Z"),
		"time":            total, "timings": timings, "request": request, "response": response, "cache": object{},
	}
}

func (x *exchange) content(ctx context.Context, mask masker) object {
	content := object{"size": x.size, "mimeType": cmp.Or(x.response.MimeType, "x-unknown")}
	if x.body == nil {
		return content
	}
	var body struct {
		Body          string
		Base64Encoded bool
	}
	if result, err := x.body.Wait(ctx); err != nil || json.Unmarshal(result, &body) != nil || body.Body == "" {
		content["comment"] = "The body was empty, or the browser did not keep it."
	} else if body.Base64Encoded {
		content["text"], content["encoding"] = body.Body, "base64"
	} else {
		content["text"] = mask(body.Body)
	}
	return content
}

// timings divides the exchange's time into phases, in milliseconds.
func (x *exchange) timings() (phases object, total float64) {
	end := (x.ended - x.began) * 1000
	marks := []float64{0, 0, end, end}
	if t := x.response.Timing; t != nil {
		queued := (t.RequestTime - x.began) * 1000
		marks = []float64{queued + t.SendStart, queued + t.SendEnd, queued + t.ReceiveHeadersEnd, end}
	}
	phases = object{}
	for i, name := range []string{"blocked", "send", "wait", "receive"} {
		spent := math.Round(max(marks[i]-total, 0)*1000) / 1000
		phases[name], total = spent, total+spent
	}
	return phases, total
}

func header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func headerPairs(headers map[string]string, mask masker) []object {
	pairs := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		pairs = append(pairs, object{"name": name, "value": mask.header(name, headers[name])})
	}
	return pairs
}

func queryPairs(address string) []object {
	pairs := []object{}
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			pairs = append(pairs, object{"name": name, "value": value})
		}
	}
	return pairs
}
