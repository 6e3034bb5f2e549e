package oauth

import (
	"crypto/rand"
	_ "embed" // for the template
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"

	"tabwarden/assets"
)

//go:embed page.html.tmpl
var pageSource string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{"icon": icon}).Parse(pageSource))

func icon() template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(assets.Icon))
}

// page is what a person sees of a sign-in: a code to match, a request for an address, or only a problem.
type page struct {
	Title   string
	Problem string

	App         string
	Destination string
	Match       string

	// Request is an authorization request that is sent to Action again, with the address.
	Request url.Values
	Action  string

	Nonce string
}

func (p page) render(w http.ResponseWriter, status int) {
	p.Nonce = rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'nonce-"+p.Nonce+"'; script-src 'nonce-"+p.Nonce+"'; base-uri 'none'; frame-ancestors 'none'")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, p) // it fails only if the browser has gone
}
