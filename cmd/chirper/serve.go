package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof" // for telemetry.MountProfiles
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/process"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/stores"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit/run"
	"github.com/chirper/chirper/services/media"
	"github.com/chirper/chirper/services/media/mediaapi"
	"github.com/chirper/chirper/web"
)

const (
	defaultPresenceInterval = 10 * time.Second
	minPresenceInterval     = 100 * time.Millisecond
)

var errPresenceInterval = fmt.Errorf("--presence-interval must be %s or more, such as 10s", minPresenceInterval)

type serve struct {
	run.Config
	supervisor, internalAddr string
	static, expect           []string
	writeRate                float64
	presenceInterval         time.Duration
	eraseAfter               eraseAfter
	media                    mediaFlags
	mediaConfig              media.Config
	classic                  bool
	front                    front
}

func serveCommand() *cobra.Command {
	var s serve
	cmd := &cobra.Command{
		Use:   "serve NAME",
		Short: "Run one process: " + strings.Join(serviceNames, ", ") + ", gateway or console",
		Args:  takes("NAME"),
		RunE:  func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), tidy(args[0])) },
	}
	flags := cmd.Flags()
	s.AddFlags(flags)
	flags.Lookup("addr").Usage = "where to listen (default 127.0.0.1:9000 for a gateway, 127.0.0.1:9001 for the console, and a free port of 127.0.0.1 for a service)"
	flags.Lookup("secret-file").Usage = "the secret that all processes share, created if absent (default DATA/secret)"
	flags.Lookup("advertise").Usage = "the host:port at which other processes reach a service, or a gateway's internal port (default from where it listens)"
	flags.DurationVar(&s.presenceInterval, "presence-interval", defaultPresenceInterval, "presence: how often a connection says that its user is online")
	flags.StringVar(&s.internalAddr, "internal-addr", "127.0.0.1:0", "a gateway: where to serve /metrics and /debug/pprof/")
	flags.StringSliceVar(&s.static, "static", nil, "a gateway: NAME=URL of an instance that does not register by itself")
	flags.StringSliceVar(&s.expect, "expect", nil, "a gateway: media, or an outside service, that counts as down until it registers")
	flags.Float64Var(&s.writeRate, "write-rate", 20, "a gateway: writes a second for each user; 0 is no limit")
	flags.BoolVar(&s.classic, "classic", false, "a gateway: serve Lagom's clients, which have no passwords (loopback only)")
	s.eraseAfter.addFlag(flags)
	s.media.addFlags(flags)
	s.front.addFlags(flags, "a gateway: ")
	flags.StringVar(&s.supervisor, "supervisor", "", `the control URL of the "chirper dev" that runs this gateway`)
	_ = flags.MarkHidden("supervisor")
	return cmd
}

func (s *serve) run(ctx context.Context, name string) error {
	if name != "gateway" && name != "console" && !slices.Contains(serviceNames, name) {
		return fmt.Errorf("there is no process %q: choose %s, gateway or console", name, strings.Join(serviceNames, ", "))
	}
	stop, err := process.Observe(ctx, name, s.Instance, s.LogFormat)
	if err != nil {
		return err
	}
	defer stop()
	keys, err := token.OpenOrCreate(s.SecretPath())
	if err != nil {
		return err
	}
	if s.Gateways, err = process.HTTPURLs("--gateway", s.Gateways); err != nil {
		return err
	}
	switch name {
	case "gateway":
		return s.runGateway(ctx, keys)
	case "console":
		return s.runConsole(ctx, keys)
	}
	if s.presenceInterval < minPresenceInterval {
		return errPresenceInterval
	}
	if name == mediaapi.Log {
		if s.mediaConfig, err = s.media.config(s.Data); err != nil {
			return err
		}
		limitMediaMemory()
	}
	s.Name, s.NoStore = name, !slices.Contains(logNames, name)
	return run.Serve(ctx, s.Config, s.open)
}

func (s *serve) runGateway(ctx context.Context, keys *token.Keys) (err error) {
	if s.writeRate < 0 {
		return errors.New("--write-rate can't be negative: 0 turns the limit off")
	}
	config := gateway.Config{Keys: keys, Web: web.Files(), Services: serviceNames, Static: map[string][]string{}, WriteRate: s.writeRate, Classic: s.classic}
	config.Optional, config.Data = optionalNames, s.Data
	config.OnLog = func(service string) { _ = stores.RememberSeen(s.Data, service) } // It only lets export name what it leaves out.
	if err := s.front.configure(&config); err != nil {
		return err
	}
	for _, name := range s.expect {
		config.Expected = append(config.Expected, tidy(name))
	}
	for _, entry := range s.static {
		name, address, found := strings.Cut(entry, "=")
		if !found {
			return fmt.Errorf("--static takes NAME=URL, unlike %q", entry)
		}
		if address, err = process.HTTPURL("--static", address); err != nil {
			return err
		}
		config.Static[tidy(name)] = append(config.Static[tidy(name)], address)
	}
	if s.supervisor != "" {
		if config.Supervisor, err = url.Parse(s.supervisor); err != nil {
			return err
		}
	}
	listener, err := s.listen("127.0.0.1:9000")
	if err != nil {
		return err
	}
	if config.Metrics, err = s.serveInternal(keys); err != nil {
		return err
	}
	return gateway.Run(ctx, listener, config)
}

// serveInternal gives a gateway what a service's own port is: one that the public can't reach.
func (s *serve) serveInternal(keys *token.Keys) (metricsURL string, err error) {
	listener, err := net.Listen("tcp", strings.TrimSpace(s.internalAddr))
	if err != nil {
		return "", fmt.Errorf("%w: choose another address with --internal-addr", err)
	}
	routes := rest.NewRouter()
	routes.Method(http.MethodGet, "/metrics", telemetry.Metrics())
	telemetry.MountProfiles(routes.With(keys.Require(token.Operator)))
	server.Start(listener, routes)
	base, err := server.URL(listener, s.Advertise)
	return base + "/metrics", err
}

func (s *serve) listen(usual string) (net.Listener, error) {
	return process.Listen(s.ListenFD, cmp.Or(strings.TrimSpace(s.Addr), usual))
}
