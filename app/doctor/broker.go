package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

const (
	restart     = "Run tabwarden quit, then start Tabwarden again."
	databaseHop = "database"
)

// checkBroker returns the hops from an agent to the broker, and those from the broker onwards.
func checkBroker(ctx context.Context, h home.Home) (toBroker, beyond []control.Check) {
	broker, err := client.Connect(ctx, h)
	if err != nil && client.Locked(h) {
		return explainSilence(ctx, h), nil
	} else if err != nil {
		return append(checkClosedDatabase(h), stopped(h)), nil
	}
	defer broker.Close()
	running := broker.Runtime()
	toBroker = []control.Check{result("broker", fmt.Sprintf("process %d at %s", running.ProcessID, running.Address), nil)}
	state, err := client.Do(ctx, broker, control.Status, control.None{})
	if toBroker = append(toBroker, result("token", "accepted", err)); err != nil {
		return toBroker, nil
	}
	beyond, err = client.Do(ctx, broker, control.Probe, control.None{})
	if err != nil {
		beyond = []control.Check{result("profiles", "", err)}
	}
	// The broker's account of itself would only repeat a hop that has passed.
	beyond = slices.DeleteFunc(beyond, func(check control.Check) bool { return check.Hop == "broker" })
	if i := slices.IndexFunc(beyond, func(check control.Check) bool { return check.Hop == databaseHop }); i >= 0 {
		toBroker = append(toBroker, beyond[i])
		beyond = slices.Delete(beyond, i, i+1)
	}
	tools, err := listTools(ctx, broker)
	return append(toBroker, result("MCP gateway", fmt.Sprintf("%d tools", tools), err)), append(beyond, checkRelay(state.Remote)...)
}

func stopped(h home.Home) control.Check {
	check := control.Check{Hop: "broker", Code: model.BrokerNotRunning, Detail: "Tabwarden is not running.",
		Fix: "Start the Tabwarden app, or run tabwarden start. An agent's first call also starts it."}
	if held := h.StartHeld(); held != nil {
		return result("broker", "", held)
	}
	if said, _ := os.ReadFile(h.StartLog()); len(said) > 0 {
		check.Detail += fmt.Sprintf(" Its last start in the background said: %.300s", said)
	}
	return check
}

// explainSilence is for a broker that holds the home but does not prove itself.
func explainSilence(ctx context.Context, h home.Home) []control.Check {
	published, err := h.ReadRuntime()
	if err != nil {
		return []control.Check{result("broker", "", model.Fail(model.BrokerNotReady,
			"A broker holds the home, but runtime.json cannot be read: %v. If it is not just starting, end its process and start Tabwarden again.", err))}
	}
	end := fmt.Sprintf("End process %d and start Tabwarden again.", published.ProcessID)
	if health(ctx, published.Address).InstanceRef != published.InstanceRef {
		return []control.Check{result("broker", "", model.Fail(model.BrokerNotReady, "A broker holds the home, but does not answer at %s. %s", published.Address, end))}
	}
	return []control.Check{
		result("broker", "answers at "+published.Address, nil),
		result("token", "", model.Fail(model.Unauthorized, "The token in runtime.json is not the broker's. %s", end)),
	}
}

// health sends no token. It returns the zero value if no broker answers.
func health(ctx context.Context, address string) (answer home.Health) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+model.RouteHealth, nil)
	if err != nil {
		return answer
	}
	if response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request); err == nil {
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&answer)
	}
	return answer
}

func checkClosedDatabase(h home.Home) []control.Check {
	path := h.Database()
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	database, err := store.Open(path)
	if err == nil {
		err = database.Close()
	}
	return []control.Check{result(databaseHop, path, err)}
}

// listTools takes the road of the stdio adapter.
func listTools(ctx context.Context, broker *client.Client) (int, error) {
	socket, err := broker.Socket(ctx, model.RouteAgent, nil)
	if err != nil {
		return 0, err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	var answer struct{ Result struct{ Tools []struct{} } }
	if err = socket.WriteJSON(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": 1, "method": mcp.MethodToolsList}); err == nil {
		err = socket.ReadJSON(&answer)
	}
	if err == nil && len(answer.Result.Tools) == 0 {
		err = model.Fail(model.InternalError, "The gateway lists no tools.")
	}
	return len(answer.Result.Tools), err
}

func checkRelay(remote control.Remote) []control.Check {
	switch {
	case !remote.Paired && remote.Problem == "":
		return nil
	case remote.Connected:
		return []control.Check{result("relay", remote.URL, nil)}
	}
	return []control.Check{{Hop: "relay", Code: model.RelayUnreachable, Detail: "The link to the relay is down. " + remote.Problem,
		Fix: "Check that the relay runs and can be reached. If it revoked this machine, run tabwarden remote unpair and pair again."}}
}
