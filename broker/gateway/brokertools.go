package gateway

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

const ticketNote = " Returns a ticket; with wait_ms the result usually comes in the same reply."

func brokerTools() []tool {
	return []tool{
		immediate(contract.ListProfiles, "List the profiles that can be opened and stopped.", (*broker.Broker).ListProfiles, nil).reading(),
		ticketed(contract.CreateProfile, "Create a persistent browser profile and open it.", checkCreateProfile),
		ticketed[contract.ProfileArgs](contract.OpenProfile, "Start a profile's browser, or reuse the running one.", nil),
		ticketed[contract.ProfileArgs](contract.StopProfile, "Close a profile's browser and keep its data. It must have no active workspace.", nil),
		immediate(contract.GetContext, "Look at the broker, its endpoints (connected profiles), windows, CDP capabilities, workspaces and tickets.",
			(*broker.Broker).GetContext, checkView).reading(),
		ticketed(contract.RequestWorkspace, "Get a workspace, a tab group with a tab, in each of several endpoints. Gives your existing ones back.",
			func(args *contract.AllocateArgs) error {
				args.Designated = append([]contract.Designation{}, args.Designated...)
				return nil
			}),
		ticketed[contract.WorkspaceArgs](contract.CreateTab, "Open a blank background tab in a workspace.", nil),
		ticketed(contract.SendCommand, "Send one raw CDP command to a tab. Commands of a tab run in order, and none is ever sent twice.",
			func(args *contract.CommandArgs) error {
				if args.Params == nil {
					args.Params = json.RawMessage("{}")
				}
				return nil
			}),
		immediate(contract.ReadEvents, "Read a tab's retained CDP events from a cursor, for the domains that you enabled.",
			(*broker.Broker).ReadEvents, checkFilters).reading(),
		immediate(contract.GetRequest, "Poll a ticket.", (*broker.Broker).GetRequest, nil).reading(),
		immediate(contract.CloseRequest, "Discard a finished ticket with its arguments and result.", (*broker.Broker).CloseRequest, nil),
		ticketed[contract.TakeOverArgs](contract.TakeOver, "Become the owner of another session's workspace. The person is asked if that is another live agent.", nil),
		ticketed[contract.WorkspaceArgs](contract.Terminate, "End a workspace. Its tabs stay open, in a group marked as archived.", nil),
		ticketed[contract.ResolveArgs](contract.Resolve, "Settle a command whose outcome is unknown: it happened, or it did not and a fresh tab is wanted.", nil),
		ticketed[contract.WorkspaceArgs](contract.StopWorkspace, "Hold back all commands of a workspace.", nil),
		ticketed[contract.WorkspaceArgs](contract.ResumeWorkspace, "Lift your own stop of a workspace. The person's pauses stay.", nil),
		ticketed[contract.EndpointArgs](contract.KillEndpoint, "Hold back all commands in an endpoint whose workspaces are all yours. Closes nothing.", nil),
		ticketed[contract.EndpointArgs](contract.ResumeEndpoint, "Lift an agent's kill of an endpoint. The person's kill stays.", nil),
	}
}

// immediate defines a broker tool that answers without a ticket.
func immediate[A any](name, description string, answer func(*broker.Broker, context.Context, model.Caller, A) contract.Envelope, check func(*A) error) tool {
	return define(name, description, check, func(ctx context.Context, b *broker.Broker, caller model.Caller, args A) *mcp.CallToolResult {
		exchangeOf(ctx).admitted()
		return envelopeResult(answer(b, ctx, caller, args))
	})
}

// ticketed defines a broker tool that stores a ticket, delivers it, and only then acts.
func ticketed[A any, P interface {
	*A
	TakeWait() time.Duration
}](name, description string, check func(*A) error) tool {
	return define(name, description+ticketNote, check, func(ctx context.Context, b *broker.Broker, caller model.Caller, args A) *mcp.CallToolResult {
		wait := P(&args).TakeWait()
		submission := b.Submit(caller, name, args)
		exchange := exchangeOf(ctx)
		exchange.afterReply = submission.Deliver
		exchange.admitted()
		return envelopeResult(submission.Reply(ctx, wait))
	})
}

func envelopeResult(envelope contract.Envelope) *mcp.CallToolResult {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(envelope); err != nil {
		return failure(err)
	}
	return result(strings.TrimSuffix(text.String(), "\n"), envelope.Image, false)
}

var keyCharacters = regexp.MustCompile(`^[A-Za-z0-9._:-]+$`)

func checkCreateProfile(args *contract.CreateProfileArgs) error {
	args.DisplayName = strings.TrimSpace(args.DisplayName)
	if length := utf8.RuneCountInString(args.DisplayName); length < 1 || length > 80 {
		return model.Fail(model.InvalidArgument, "display_name must have 1 to 80 characters. Correct it and call again.")
	}
	if !keyCharacters.MatchString(args.IdempotencyKey) {
		return model.Fail(model.InvalidArgument, "idempotency_key may hold only letters, digits and . _ : -. Correct it and call again.")
	}
	return nil
}

func checkView(args *contract.ContextArgs) error {
	view := args.View
	name, value := "", "given"
	switch view.Kind {
	case "endpoint", "windows", "capabilities":
		name, value = "endpoint_nickname", view.EndpointNickname
	case "window":
		name, value = "window_ref", view.WindowRef
	case "workspace", "workspace_requests":
		name, value = "workspace_ref", view.WorkspaceRef
	}
	if value == "" {
		return model.Fail(model.InvalidArgument, "The %s view needs view.%s. Add it and call again.", view.Kind, name)
	}
	return nil
}

func checkFilters(args *contract.EventsArgs) error {
	if len(slices.Compact(slices.Sorted(slices.Values(args.MethodFilters)))) < len(args.MethodFilters) {
		return model.Fail(model.InvalidArgument, "method_filters names an event twice. Name each once.")
	}
	return nil
}
