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
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/ops/tracing"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/web"
)

const (
	defaultPresenceInterval = 10 * time.Second
	minPresenceInterval     = 100 * time.Millisecond
)

var errPresenceInterval = fmt.Errorf("--presence-interval must be %s or more, such as 10s", minPresenceInterval)

type serve struct {
	addr, advertise, store, data, secretFile, supervisor string
	internalAddr, logFormat                              string
	gateways, static                                     []string
	listenFD, instance, partitions                       int
	writeRate                                            float64
	presenceInterval                                     time.Duration
	classic                                              bool
}

func serveCommand() *cobra.Command {
	var s serve
	cmd := &cobra.Command{
		Use:   "serve NAME",
		Short: "Run one part: " + strings.Join(serviceNames, ", ") + ", gateway or console",
		Args:  takes("NAME"),
		RunE:  func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), tidy(args[0])) },
	}
	flags := cmd.Flags()
	flags.StringVar(&s.addr, "addr", "", "where to listen (default 127.0.0.1:9000 for a gateway, 127.0.0.1:9001 for the console, and a free port of 127.0.0.1 for a service)")
	flags.StringVar(&s.data, "data", defaultData, "the folder for SQLite files and the secret")
	flags.StringVar(&s.secretFile, "secret-file", "", "the secret that all parts share, created if absent (default DATA/secret)")
	flags.StringSliceVar(&s.gateways, "gateway", []string{"http://127.0.0.1:9000"}, "a service or the console: the URLs of all gateways")
	flags.StringVar(&s.store, "store", "sqlite", "a service: sqlite, or a cassandra:// URL")
	flags.IntVar(&s.partitions, "partitions", 0, "a service: the partitions of its log (default what the store has, or 4)")
	flags.IntVar(&s.instance, "instance", 1, "its number in lists and traces")
	flags.StringVar(&s.advertise, "advertise", "", "the host:port at which other parts reach a service, or a gateway's internal port (default from where it listens)")
	flags.DurationVar(&s.presenceInterval, "presence-interval", defaultPresenceInterval, "presence: how often a connection says that its user is online")
	flags.StringVar(&s.logFormat, "log-format", "text", "text or json")
	flags.StringVar(&s.internalAddr, "internal-addr", "127.0.0.1:0", "a gateway: where to serve /metrics and /debug/pprof/")
	flags.StringSliceVar(&s.static, "static", nil, "a gateway: NAME=URL of an instance that does not register by itself")
	flags.Float64Var(&s.writeRate, "write-rate", 20, "a gateway: writes a second for each user; 0 is no limit")
	flags.BoolVar(&s.classic, "classic", false, "a gateway: serve Lagom's clients, which have no passwords (loopback only)")
	flags.StringVar(&s.supervisor, "supervisor", "", `the control URL of the "chirper dev" that runs this gateway`)
	flags.IntVar(&s.listenFD, "listen-fd", 0, "an inherited socket to use instead of --addr")
	_ = errors.Join(flags.MarkHidden("supervisor"), flags.MarkHidden("listen-fd"))
	return cmd
}

func (s *serve) run(ctx context.Context, name string) error {
	if name != "gateway" && name != "console" && !slices.Contains(serviceNames, name) {
		return fmt.Errorf("there is no part %q: choose %s, gateway or console", name, strings.Join(serviceNames, ", "))
	}
	if err := startLogging(s.logFormat, name, s.instance); err != nil {
		return err
	}
	stopTracing, err := tracing.Start(ctx, name, s.instance)
	if err != nil {
		return err
	}
	defer stopTracing()
	s.secretFile = cmp.Or(s.secretFile, filepath.Join(s.data, "secret"))
	secret, err := token.LoadSecret(s.secretFile)
	if err != nil {
		return err
	}
	for i := range s.gateways {
		if s.gateways[i], err = httpURL("--gateway", s.gateways[i]); err != nil {
			return err
		}
	}
	switch keys := token.NewKeys(secret); name {
	case "gateway":
		return s.runGateway(ctx, keys)
	case "console":
		return s.runConsole(ctx, keys)
	default:
		return s.runService(ctx, name, keys)
	}
}

func (s *serve) runService(ctx context.Context, name string, keys *token.Keys) (err error) {
	if s.store, err = parseStore(s.store); err != nil {
		return err
	}
	if s.store == "cassandra" {
		return errors.New(`only "chirper dev" starts a Cassandra node: give --store the cassandra:// URL of one that runs`)
	}
	if s.presenceInterval < minPresenceInterval {
		return errPresenceInterval
	}
	m, err := member.New(member.Config{Name: name, Instance: s.instance, Gateways: s.gateways, SecretFile: s.secretFile, Advertise: s.advertise})
	if err != nil {
		return err
	}
	listener, err := s.listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	k := kit{
		member: m, keys: keys, partitions: s.partitions, presenceInterval: s.presenceInterval,
		searchFile: filepath.Join(s.data, fmt.Sprintf("search-%d.db", s.instance)),
	}
	err = m.Run(ctx, listener, func(ctx context.Context) (*member.Service, error) {
		if k.store == nil && slices.Contains(logNames, name) {
			store, err := openStore(ctx, s.store, s.data, name)
			if err != nil {
				return nil, err
			}
			k.store = store
		}
		return k.openInLab(ctx, name)
	})
	if k.store != nil {
		err = errors.Join(err, k.store.Close())
	}
	return err
}

func (s *serve) runGateway(ctx context.Context, keys *token.Keys) (err error) {
	if s.writeRate < 0 {
		return errors.New("--write-rate can't be negative: 0 turns the limit off")
	}
	config := gateway.Config{Keys: keys, Web: web.Files(), Services: serviceNames, Static: map[string][]string{}, WriteRate: s.writeRate, Classic: s.classic}
	for _, entry := range s.static {
		name, address, found := strings.Cut(entry, "=")
		if !found {
			return fmt.Errorf("--static takes NAME=URL, unlike %q", entry)
		}
		if address, err = httpURL("--static", address); err != nil {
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
	base, err := server.URL(listener, s.advertise)
	return base + "/metrics", err
}

func (s *serve) listen(usual string) (net.Listener, error) {
	if s.listenFD != 0 {
		inherited := os.NewFile(uintptr(s.listenFD), "listener")
		defer inherited.Close()
		return net.FileListener(inherited)
	}
	listener, err := net.Listen("tcp", cmp.Or(strings.TrimSpace(s.addr), usual))
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr", err)
	}
	return listener, nil
}

func httpURL(flag, typed string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return "", fmt.Errorf("%s takes a URL such as http://127.0.0.1:9000, unlike %q", flag, typed)
	}
	return strings.TrimSuffix(u.String(), "/"), nil
}
