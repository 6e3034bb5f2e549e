package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

// administer makes the body of a command that calls the admin API and prints its result.
func administer[Result any](p *program, call func(*cobra.Command, relay.Admin, []string) (Result, error), describe func(io.Writer, Result)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		origin, err := wire.Origin(cmp.Or(p.url, "http://"+relay.DefaultListen))
		if err != nil {
			return err
		}
		if adminToken() == "" {
			return model.Fail(model.InvalidArgument, "The admin token is missing. Set %s to the token that serve printed at its first start.", envAdminToken)
		}
		result, err := call(command, relay.Admin{Origin: origin, Token: adminToken()}, args)
		if model.HasCode(err, model.Unauthorized) {
			return model.Fail(model.Unauthorized, "The relay at %s does not accept this admin token. Correct %s, or restart the relay with a new token in that variable.", origin, envAdminToken)
		} else if err != nil {
			return err
		}
		p.print(result, func(w io.Writer) { describe(w, result) })
		return nil
	}
}

func (p *program) pairCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   "pair",
		Short: "Make a single-use code that pairs one desktop",
		Args:  cobra.NoArgs,
		RunE: administer(p, func(command *cobra.Command, admin relay.Admin, _ []string) (relay.Invitation, error) {
			return admin.Invite(command.Context(), name)
		}, func(w io.Writer, invitation relay.Invitation) {
			fmt.Fprintf(w, "Within %.0f minutes, enter this address and code in Tabwarden's Settings, or run:\n\n  tabwarden remote pair %s %s\n",
				registry.PairingLifetime.Minutes(), invitation.URL, invitation.Code)
		}),
	}
	command.Flags().StringVar(&name, "name", "", "what to call the device (default its computer's name)")
	return command
}

func (p *program) devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "devices",
		Short: "List the paired desktops and the apps approved on each",
		Args:  cobra.NoArgs,
		RunE: administer(p, func(command *cobra.Command, admin relay.Admin, _ []string) ([]relay.Device, error) {
			return admin.Devices(command.Context())
		}, describeDevices),
	}
}

func describeDevices(w io.Writer, devices []relay.Device) {
	if len(devices) == 0 {
		fmt.Fprintln(w, "No desktop is paired. Start with tabwarden-relay pair.")
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "ID\tSTATE\tSINCE\tNAME")
	for _, device := range devices {
		state := "offline"
		if device.Connected {
			state = "connected"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", device.ID, state, device.PairedAt.Local().Format(time.DateOnly), device.Name)
		for _, app := range device.Apps {
			fmt.Fprintf(table, "  %s\tapp\t%s\t%s\n", app.ID, app.ApprovedAt.Local().Format(time.DateOnly), app.Name)
		}
	}
}

func (p *program) rotateCommand() *cobra.Command {
	var own bool
	command := &cobra.Command{
		Use:   "rotate DEVICE | --admin",
		Short: "Replace a device's MCP token, or the admin token",
		Args: func(_ *cobra.Command, args []string) error {
			if own && len(args) == 0 || !own && len(args) == 1 {
				return nil
			}
			return model.Fail(model.InvalidArgument, "It is not clear what to rotate. Give one device's ID or name, or --admin.")
		},
		RunE: administer(p, func(command *cobra.Command, admin relay.Admin, args []string) (relay.Rotated, error) {
			if own {
				return admin.RotateAdmin(command.Context())
			}
			return admin.Rotate(command.Context(), args[0])
		}, func(w io.Writer, rotated relay.Rotated) {
			fmt.Fprintf(w, "The old token no longer works. This is the new one, which is not shown again:\n\n  %s\n", rotated.Token)
		}),
	}
	command.Flags().BoolVar(&own, "admin", false, "replace the admin token")
	return command
}

func (p *program) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke DEVICE [APP]",
		Short: "Disconnect a device and void its tokens, or end one app's approval",
		Args:  cobra.RangeArgs(1, 2),
		RunE: administer(p, func(command *cobra.Command, admin relay.Admin, args []string) (relay.Revoked, error) {
			if len(args) == 2 {
				return admin.RevokeApp(command.Context(), args[0], args[1])
			}
			return admin.Revoke(command.Context(), args[0])
		}, func(w io.Writer, revoked relay.Revoked) {
			if revoked.App != "" {
				fmt.Fprintf(w, "Revoked app %s of device %s.\n", revoked.App, revoked.Device)
			} else {
				fmt.Fprintf(w, "Revoked device %s.\n", revoked.Device)
			}
		}),
	}
}
