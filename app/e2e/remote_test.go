package e2e

import (
	"context"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
)

// remote pairs the desk with a relay on loopback, and returns the road through it.
func (d *desk) remote() road {
	t, ctx := d.t, browsertest.Context(d.t)
	server, err := relay.Start(t.Context(), relay.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir(), CallsPerMinute: 100_000})
	must(t, err)
	t.Cleanup(func() { server.Shutdown(t.Context()) })
	invitation, err := relay.Admin{Origin: server.Info().URL, Token: server.Info().AdminToken}.Invite(ctx, "")
	must(t, err)
	paired := byPerson(d, control.Pair, control.Pairing{URL: server.Info().URL, Code: invitation.Code})
	connection, err := mcpclient.NewStreamableHttpClient(paired.URL+"?tools="+client.AllTools,
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + paired.Token}))
	must(t, err)
	must(t, connection.Start(context.Background()))
	t.Cleanup(func() { connection.Close() })
	browsertest.Eventually(t, "the relay reaches the desk", func() bool {
		_, err := connection.Initialize(ctx, mcp.InitializeRequest{})
		return err == nil
	})
	session := client.Session{Transport: connection.CallTool}
	return road{d, "the relay", d.state().Clients[0].Name, session.Call}
}

func TestARemoteClientStartsWithNothingAndMeetsTheSameRules(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	cloud := d.remote()
	page := d.web.page("shop.test", "<title>Private</title><button>Buy now</button>")
	d.browse(page)
	popup := d.popup()
	popup.sees("Private")
	popup.click("Share this tab")
	popup.sees("Stop sharing")
	shared := popup.evaluate(`document.getElementById("ref").innerText`).Str

	cloud.tabs("list").succeeds("No tabs")
	cloud.read(shared).fails(model.TabNotFound)
	cloud.open(page).answered(control.AskGrant, control.Deny).fails(model.Denied)
	cloud.try("browser_profiles", model.ProfilesArgs{Action: "create", Name: "mine"}).fails(model.ProfileForbidden)
	cloud.try(contract.CreateProfile, apptest.Args{"display_name": "mine", "idempotency_key": "make-mine"}).fails(model.ProfileForbidden)
	cloud.try("browser_notes", model.NotesArgs{Site: page, Action: "read"}).fails(model.Denied)
	cloud.try("browser_data", apptest.Args{"action": "files"}).fails(model.FileNotAllowed)

	tab := cloud.open(page).answered(control.AskGrant, control.Always).succeeds("Buy now").Tab.Ref
	cloud.read(shared).succeeds("Buy now")
	cloud.act(tab, click("Buy now")).answered(control.AskPayment, control.Deny).fails(model.Denied)
	d.stdio(cloud.client).read(tab).fails(model.Unauthorized)
	d.rule("shop.test", control.Block)
	cloud.read(tab).fails(model.SiteBlocked)
	byPerson(d, control.Pause, control.Scope{Client: cloud.client})
	cloud.open("about:blank").fails(model.Paused)
}
