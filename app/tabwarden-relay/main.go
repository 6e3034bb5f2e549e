// Command tabwarden-relay runs and administers the public server through which cloud agents reach
// paired desktops.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tabwarden/broker/model"
)

const (
	envPrefix = "TABWARDEN_RELAY_"
	// envAdminToken has no flag, because other users can read a command line.
	envAdminToken = envPrefix + "ADMIN_TOKEN"
)

// exitCodes are those other than 1.
var exitCodes = map[model.Code]int{
	model.InvalidArgument:  2,
	model.RelayUnreachable: 3,
	model.NotFound:         3,
	model.RelayInUse:       4,
}

// program holds what all commands have in common.
type program struct {
	url  string
	json bool
}

func main() {
	p := &program{}
	err := p.root().Execute()
	if err == nil {
		return
	}
	problem, ok := errors.AsType[*model.Problem](err)
	if !ok { // all else is cobra's
		problem = model.Fail(model.InvalidArgument, "%s. See tabwarden-relay --help.", strings.TrimSpace(err.Error()))
	}
	// A mistake earlier on the line keeps the flag from being parsed.
	if p.json || slices.Contains(os.Args, "--json") {
		printJSON(map[string]any{"error": problem})
	} else {
		fmt.Fprintln(os.Stderr, problem)
	}
	os.Exit(max(1, exitCodes[problem.Code]))
}

func (p *program) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tabwarden-relay",
		Short: "Let cloud agents reach Tabwarden on paired desktops",
		Long: "Let cloud agents reach Tabwarden on paired desktops.\n\n" +
			"All commands but serve need the admin token in " + envAdminToken + ".\n" +
			"--url and the flags of serve can be variables too: --tls-cert is " + envPrefix + "TLS_CERT.",
		Version:       model.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&p.url, "url", os.Getenv(envPrefix+"URL"), "the relay's public `address`, such as https://relay.example.com")
	root.PersistentFlags().BoolVar(&p.json, "json", false, "print one JSON value")
	root.AddCommand(p.serveCommand(), p.pairCommand(), p.devicesCommand(), p.rotateCommand(), p.revokeCommand())
	return root
}

// setFromEnvironment gives each flag that is not on the command line the value of its variable.
func setFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := envPrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := strings.TrimSpace(os.Getenv(name)); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
			err = model.Fail(model.InvalidArgument, "%s is not a valid %s. Correct it or unset it.", name, flag.Value.Type())
		}
	})
	return err
}

func adminToken() string { return strings.TrimSpace(os.Getenv(envAdminToken)) }

// print shows a result to a program or to a person.
func (p *program) print(result any, describe func(io.Writer)) {
	if p.json {
		printJSON(result)
	} else {
		describe(os.Stdout)
	}
}

func printJSON(value any) { _ = json.NewEncoder(os.Stdout).Encode(value) }
