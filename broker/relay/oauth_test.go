package relay_test

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

// The verifier and challenge are the example of RFC 7636.
const (
	callback  = "https://app.test/callback"
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

type appTokens struct{ access, refresh string }

func (p page) field(name string) string { return gjson.Get(p.body, name).String() }

func (p page) tokens(t testing.TB) appTokens {
	t.Helper()
	p.want(t, http.StatusOK, `"token_type":"Bearer"`)
	return appTokens{p.field("access_token"), p.field("refresh_token")}
}

func (d *deployment) registration(metadata map[string]any) page {
	body, _ := json.Marshal(metadata)
	return fetch(d, http.MethodPost, address(d.entry)+"/oauth/register", string(body))
}

func (d *deployment) register(name string) (client string) {
	return d.registration(map[string]any{"client_name": name, "redirect_uris": []string{callback}}).want(d, http.StatusCreated, "").field("client_id")
}

// authorize starts a sign-in, with changes to the usual parameters. A nil value leaves one out.
func (d *deployment) authorize(desktop *relaytest.Desktop, client string, changes url.Values) page {
	query := url.Values{
		"response_type": {"code"}, "client_id": {client}, "redirect_uri": {callback}, "state": {"a&b"},
		"code_challenge": {challenge}, "code_challenge_method": {"S256"}, "resource": {desktop.URL},
	}
	maps.Copy(query, changes)
	return fetch(d, http.MethodGet, address(d.entry)+"/oauth/authorize?"+query.Encode(), "")
}

func (d *deployment) signInPage(desktop *relaytest.Desktop, client string) string {
	return address(d.entry) + d.authorize(desktop, client, nil).want(d, http.StatusFound, "/oauth/sign-in/").header.Get("Location")
}

// answer presses the page's button and answers the pop-up. It returns what the app is told.
func (d *deployment) answer(desktop *relaytest.Desktop, signInPage string, allow bool) (url.Values, relaytest.Question) {
	asked := make(chan relaytest.Question, 1)
	go func() {
		question := <-desktop.Questions
		asked <- question
		question.Answer <- allow
	}()
	back := fetch(d, http.MethodPost, signInPage, "").want(d, http.StatusSeeOther, "").header.Get("Location")
	told, err := url.ParseQuery(strings.TrimPrefix(back, callback+"?"))
	must(d, err)
	return told, <-asked
}

func (d *deployment) code(desktop *relaytest.Desktop, client string) string {
	told, _ := d.answer(desktop, d.signInPage(desktop, client), true)
	return told.Get("code")
}

// post goes to the holder, so that a sign-in spans both replicas.
func (d *deployment) post(endpoint string, form url.Values) page {
	return fetch(d, http.MethodPost, address(d.holder)+"/oauth/"+endpoint, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (d *deployment) exchange(client, code string, changes url.Values) page {
	form := url.Values{"grant_type": {"authorization_code"}, "client_id": {client}, "code": {code}, "redirect_uri": {callback}, "code_verifier": {verifier}}
	maps.Copy(form, changes)
	return d.post("token", form)
}

func (d *deployment) refresh(client, token string) page {
	return d.post("token", url.Values{"grant_type": {"refresh_token"}, "client_id": {client}, "refresh_token": {token}})
}

func (d *deployment) signIn(desktop *relaytest.Desktop, client string) appTokens {
	return d.exchange(client, d.code(desktop, client), nil).tokens(d)
}

func echo(desktop *relaytest.Desktop, token string) string {
	return relaytest.Agent{URL: desktop.URL, Token: token}.Call("echo", "hello")
}

func TestAnAppFindsItsWayFromA401ToACall(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		header := fetch(d, http.MethodPost, desktop.URL, "{}").want(d, http.StatusUnauthorized, "").header.Get("WWW-Authenticate")
		resource := fetch(d, http.MethodGet, strings.Split(header, `"`)[1], "").want(d, http.StatusOK, `"resource":"`+desktop.URL+`"`)
		issuer := resource.field("authorization_servers.0")
		fetch(d, http.MethodGet, issuer+"/.well-known/oauth-authorization-server", "").
			want(d, http.StatusOK, `"code_challenge_methods_supported":["S256"]`).
			want(d, http.StatusOK, `"registration_endpoint":"`+issuer+`/oauth/register"`)

		client := d.register("<b>Claude</b>\n\u202e")
		signInPage := d.signInPage(desktop, client)
		shown := fetch(d, http.MethodGet, signInPage, "").want(d, http.StatusOK, "&lt;b&gt;Claude&lt;/b&gt;<")
		if len(desktop.Questions) != 0 {
			d.Error("merely opening the page raised a pop-up")
		}
		told, question := d.answer(desktop, signInPage, true)
		shown.want(d, http.StatusOK, `id="code">`+question.Code+"<")
		wantPrefix(d, question.App, "<b>Claude</b> via app.test #")
		if told.Get("state") != "a&b" || told.Get("iss") != issuer {
			d.Errorf("the app was told %v", told)
		}
		tokens := d.exchange(client, told.Get("code"), url.Values{"resource": {desktop.URL}}).tokens(d)
		wantPrefix(d, echo(desktop, tokens.access), "hello")
		if desktop.Client() != question.App {
			d.Errorf("%q was approved and %q called", question.App, desktop.Client())
		}
		d.exchange(client, told.Get("code"), nil).want(d, http.StatusBadRequest, "invalid_grant")
		fetch(d, http.MethodPost, signInPage, "").want(d, http.StatusNotFound, "This sign-in is over")
	})
}

func TestADenialGivesNoCode(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		told, _ := d.answer(desktop, d.signInPage(desktop, d.register("App")), false)
		if told.Get("error") != "access_denied" || told.Has("code") || len(d.devices()[0].Apps) != 0 {
			d.Errorf("the app was told %v", told)
		}
	})
}

func TestACodeIsBoundToItsRequest(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		other, _ := d.pair("other")
		client := d.register("App")
		for _, change := range []url.Values{
			{"code_verifier": nil},
			{"code_verifier": {challenge}},
			{"client_id": {d.register("App")}},
			{"redirect_uri": {callback + "/other"}},
			{"resource": {other.URL}},
		} {
			d.exchange(client, d.code(desktop, client), change).want(d, http.StatusBadRequest, `"error":"invalid_`)
		}
	})
}

func TestBadAuthorizationRequestsStartNoSignIn(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{})
	desktop, _ := d.pair("laptop")
	client := d.register("App")
	for _, change := range []url.Values{{"code_challenge": nil}, {"code_challenge_method": {"plain"}}, {"response_type": {"token"}}} {
		if back := d.authorize(desktop, client, change).header.Get("Location"); !strings.HasPrefix(back, callback) || !strings.Contains(back, "error=") {
			t.Errorf("with %v the browser is sent to %q", change, back)
		}
	}
	for _, change := range []url.Values{{"redirect_uri": {"https://elsewhere.test/"}}, {"redirect_uri": nil}, {"client_id": {"unknown"}}} {
		d.authorize(desktop, client, change).want(t, http.StatusBadRequest, "invalid_")
	}
}

func TestAnAppThatNamesNoDeviceHasThePersonAsked(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{})
	desktop, _ := d.pair("laptop")
	client := d.register("App")
	for _, resource := range [][]string{nil, {address(d.entry) + "/mcp"}, {desktop.URL + "x"}} {
		next := d.authorize(desktop, client, url.Values{"resource": resource}).header.Get("Location")
		form := fetch(t, http.MethodGet, address(d.entry)+next, "").want(t, http.StatusOK, `name="code_challenge" value="`+challenge)
		if wrong := len(resource) > 0 && resource[0] == desktop.URL+"x"; strings.Contains(form.body, `role="alert"`) != wrong {
			t.Errorf("for %v the page's warning is shown: %v", resource, !wrong)
		}
	}
}

func TestRegistrationRefusesUnsafeRedirects(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{})
	for uri, status := range map[string]int{
		"https://claude.ai/api/mcp/auth_callback": http.StatusCreated,
		"http://localhost:6274/callback":          http.StatusCreated,
		"cursor://anysphere.cursor-mcp/callback":  http.StatusCreated,
		"http://app.test/callback":                http.StatusBadRequest,
		"JavaScript:alert(1)":                     http.StatusBadRequest,
		"https://claude.ai@app.test/":             http.StatusBadRequest,
		"https://app.test/#fragment":              http.StatusBadRequest,
		"/callback":                               http.StatusBadRequest,
		callback + strings.Repeat("x", 4000):      http.StatusBadRequest,
	} {
		if got := d.registration(map[string]any{"redirect_uris": []string{uri}}).status; got != status {
			t.Errorf("registering %.60s got %d, want %d", uri, got, status)
		}
	}
}

func TestAClientWithASecretMustShowIt(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{})
	desktop, _ := d.pair("laptop")
	granted := d.registration(map[string]any{"redirect_uris": []string{callback}, "token_endpoint_auth_method": "client_secret_post"})
	client := granted.field("client_id")
	code := d.code(desktop, client)
	d.exchange(client, code, nil).want(t, http.StatusUnauthorized, "invalid_client")
	tokens := d.exchange(client, code, url.Values{"client_secret": {granted.field("client_secret")}}).tokens(t)
	wantPrefix(t, echo(desktop, tokens.access), "hello")
}

func TestRefreshTokensRotateAndKeepTheAppsName(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		client := d.register("App")
		first := d.signIn(desktop, client)
		wantPrefix(d, echo(desktop, first.access), "hello")
		name := desktop.Client()
		wantPrefix(d, echo(desktop, first.refresh), unauthorized)
		d.refresh(client, first.access).want(d, http.StatusBadRequest, "invalid_grant")
		d.refresh(d.register("App"), first.refresh).want(d, http.StatusBadRequest, "invalid_grant")
		second := d.refresh(client, first.refresh).tokens(d)
		wantPrefix(d, echo(desktop, second.access), "hello")
		d.refresh(client, first.refresh).want(d, http.StatusBadRequest, "invalid_grant")
		if desktop.Client() != name {
			d.Errorf("%q became %q", name, desktop.Client())
		}
	})
}

func TestNamesakesAreSeparateClientsAndRevokedSeparately(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		client := d.register("Claude")
		names := map[string]bool{}
		var apps []appTokens
		for range 3 {
			tokens := d.signIn(desktop, client)
			wantPrefix(d, echo(desktop, tokens.access), "hello")
			apps, names[desktop.Client()] = append(apps, tokens), true
		}
		if len(names) != 3 {
			d.Errorf("three approvals have the names %v", names)
		}
		_, err := d.admin.RevokeApp(d.Context(), "laptop", d.devices()[0].Apps[0].ID)
		must(d, err)
		d.post("revoke", url.Values{"client_id": {client}, "token": {apps[1].refresh}}).want(d, http.StatusOK, "")
		for _, revoked := range apps[:2] {
			wantPrefix(d, echo(desktop, revoked.access), unauthorized)
			d.refresh(client, revoked.refresh).want(d, http.StatusBadRequest, "invalid_grant")
		}
		wantPrefix(d, echo(desktop, apps[2].access), "hello")
	})
}

func TestADesktopCannotBeFloodedWithPopUps(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, _ := d.pair("laptop")
		signInPage := d.signInPage(desktop, d.register("App"))
		fetch(d, http.MethodPost, signInPage, "", "Sec-Fetch-Site", "cross-site").want(d, http.StatusForbidden, "")

		ctx, closePage := context.WithCancel(d.Context())
		defer closePage()
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, signInPage, nil)
		must(d, err)
		go relaytest.Agent{}.Send(request)
		open := <-desktop.Questions
		for range 9 {
			fetch(d, http.MethodPost, signInPage, "").want(d, http.StatusConflict, "Another sign-in is waiting")
		}
		closePage()
		<-open.Withdrawn
		fetch(d, http.MethodPost, signInPage, "").want(d, http.StatusTooManyRequests, "asked too often")
	})
}
