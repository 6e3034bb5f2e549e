package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
)

// defaultDrain outlasts the longest call.
const defaultDrain = 50 * time.Second

func (p *program) serveCommand() *cobra.Command {
	var config relay.Config
	var drain time.Duration
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run a replica until it is interrupted",
		Example: "  tabwarden-relay serve --url https://relay.example.com --acme",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := setFromEnvironment(command.Flags()); err != nil {
				return err
			}
			config.URL, config.AdminToken = p.url, adminToken()
			return p.serve(config, drain)
		},
	}
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", "", "`host:port` to serve on (default :443 with TLS, :8787 behind a proxy, else "+relay.DefaultListen+")")
	flags.StringVar(&config.CertFile, "tls-cert", "", "certificate chain, as a PEM `file`; read again when it changes")
	flags.StringVar(&config.KeyFile, "tls-key", "", "private key, as a PEM `file`")
	flags.BoolVar(&config.ACME, "acme", false, "get a certificate for --url by ACME, accepting the authority's terms")
	flags.StringVar(&config.ACMEDirectory, "acme-directory", "", "the ACME authority's directory `URL` (default Let's Encrypt)")
	flags.StringSliceVar(&config.TrustedProxies, "trusted-proxy", nil, "`addresses` or CIDR ranges of the proxies in front")
	flags.StringVar(&config.DataDir, "data", "", "`folder` of the embedded store (default relay in Tabwarden's home)")
	flags.StringVar(&config.RedisURL, "redis", "", "`URL` of the Redis that all replicas use")
	flags.StringVar(&config.Cluster, "cluster", "", "`host:port` on which the other replicas reach this one")
	flags.StringVar(&config.Metrics, "metrics", "", "private `host:port` for Prometheus")
	flags.IntVar(&config.CallsPerMinute, "calls-per-minute", relay.DefaultCallsPerMinute, "limit on MCP requests to each device")
	flags.DurationVar(&drain, "drain", defaultDrain, "how long calls may finish after an interrupt")
	return command
}

func (p *program) serve(config relay.Config, drain time.Duration) error {
	if config.DataDir == "" && config.RedisURL == "" {
		h, err := home.Find()
		if err != nil {
			return model.Fail(model.InvalidArgument, "There is no home folder for the store (%v). Give --data.", err)
		}
		config.DataDir = h.Path("relay")
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	replica, err := relay.Start(interrupted, config)
	if err != nil {
		return model.AsProblem(err)
	}
	info := replica.Info()
	p.print(info, func(w io.Writer) {
		fmt.Fprintf(w, "The relay at %s is listening on %s.\n", info.URL, info.Listen)
		if info.AdminToken != "" {
			fmt.Fprintf(w, "\nThis is its admin token. Keep it, because it is not shown again:\n\n  export %s=%s\n\n", envAdminToken, info.AdminToken)
		}
		fmt.Fprintf(w, "To pair a desktop: tabwarden-relay pair --url %s\n", info.URL)
	})
	<-interrupted.Done()
	stop() // a second interrupt ends the process at once
	slog.Info("draining", "limit", drain)
	ctx, cancel := context.WithTimeout(context.Background(), drain)
	defer cancel()
	replica.Shutdown(ctx)
	return nil
}
