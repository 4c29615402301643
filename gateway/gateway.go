// Package gateway is the API gateway. It serves the web page, hosts the locator (service discovery), and
// forwards each API request to an instance that registered its route. It stores only a copy of which
// tokens have ended, so any number may run and any may die.
package gateway

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/internal/forwarded"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/revocation"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
)

// Config describes a gateway.
type Config struct {
	Keys       *token.Keys
	Web        fs.FS
	Services   []string            // the built-in ones, whose routes no other service may take
	Expected   []string            // other services that count as down until they register
	Static     map[string][]string // URLs of instances that don't register by themselves, by service
	WriteRate  float64             // for each user and second, in bursts of ten seconds' worth; 0 is no limit
	Classic    bool                // trust the user that a path names, as Lagom's Chirper does
	Metrics    string              // the URL at which this process serves them
	Supervisor *url.URL            // of the "chirper dev" that started this gateway, if one did

	// TrustedProxies are the peers whose X-Forwarded-For and X-Forwarded-Proto are believed.
	TrustedProxies []netip.Prefix

	// PublicOrigins are where browsers reach the site, each as in their Origin header: "https://chirper.example".
	PublicOrigins []string

	// Optional are those of the Services that a deployment may go without. One counts only once it has
	// registered, or if it is Expected.
	Optional []string

	// Data is a folder for the copy of the revocations. Without one, a gateway that restarts while the friend
	// service is down needs another gateway's.
	Data string

	// OnLog, if set, is called when a service with a log first joins.
	OnLog func(service string)
}

type gateway struct {
	Config
	registry  *locator.Registry
	routing   routing
	documents documents
	writes    *kit.Limiter
	retries   *rate.Limiter
	uploads   *fair.Pool
	budget    *server.Budget
	upstream  http.RoundTripper

	revocations revocations

	lastResponse *lru.Cache[string, time.Time]              // by instance id
	bulkheads    map[string]func(http.Handler) http.Handler // by service; used only while the route table is rebuilt
}

// Run serves until ctx ends, and then drains.
func Run(ctx context.Context, listener net.Listener, config Config) error {
	if addr, ok := listener.Addr().(*net.TCPAddr); config.Classic && (!ok || !addr.IP.IsLoopback()) {
		return errors.New("--classic lets anyone act as anyone, so it needs a loopback address such as 127.0.0.1")
	}
	if config.Classic && len(config.PublicOrigins) > 0 {
		return errors.New("--classic lets anyone act as anyone, so it can't have a --public-url")
	}
	g := newGateway(config)
	following, stopFollowing := context.WithCancel(context.WithoutCancel(ctx)) // It goes on while the gateway drains.
	defer g.followRevocations(following)()
	defer stopFollowing()
	go g.watchContracts(ctx)
	for service, urls := range config.Static {
		for _, url := range urls {
			go g.registry.Poll(ctx, service, url, g.token)
		}
	}
	httpServer := g.budget.Start(listener, forwarded.Edge(forwarded.Public(g.handler(), config.PublicOrigins), config.TrustedProxies))
	slog.Info("ready", "url", "http://"+listener.Addr().String(), "metrics", g.Metrics)
	<-ctx.Done()
	httpServer.Drain()
	return nil
}

func newGateway(config Config) *gateway {
	g := &gateway{Config: config, retries: rate.NewLimiter(retriesPerSecond, retryBurst), budget: server.NewBudget(server.FileLimit(), 2)}
	g.uploads = fair.NewPool(uploadLimits)
	g.upstream = downloading{newTransport(g.budget.IdleUpstream())}
	g.lastResponse, _ = lru.New[string, time.Time](1024) // It fails only on a size below 1.
	if config.WriteRate > 0 && !config.Classic {
		g.writes = kit.NewLimiter("writes", config.WriteRate, max(1, int(10*config.WriteRate)))
	}
	g.bulkheads, g.documents.fetched = map[string]func(http.Handler) http.Handler{}, map[string]fetchedContract{}
	expected := slices.DeleteFunc(slices.Clone(config.Services), func(name string) bool { return slices.Contains(config.Optional, name) })
	for _, name := range config.Expected {
		if !slices.Contains(expected, name) {
			expected = append(expected, name)
		}
	}
	g.routing = routing{builtIn: config.Services, expected: expected, handlerFor: g.forward}
	g.routing.token, g.routing.onLog = g.token, config.OnLog
	g.routing.refused, _ = lru.New[string, error](1024)
	g.routing.Update(nil, nil)
	g.registry = locator.NewRegistry(expected, &g.routing)
	return g
}

func (g *gateway) handler() http.Handler {
	own := rest.NewRouter()
	rest.Health(own, kit.Handle(func(w http.ResponseWriter, _ *http.Request) error {
		return kit.JSON(w, http.StatusOK, map[string]bool{"ready": true})
	}))
	own.With(g.Keys.Require(token.Member)).Method(http.MethodGet, locator.Path, g.registry)
	own.With(g.Keys.Require(token.Member)).Method(http.MethodGet, revocation.Path, g.revocations.peers)
	own.Get("/api/status", g.status)
	own.Get(archivePath, kit.Handle(g.listArchives))
	g.mountContracts(own)
	own.Post("/api/logout", kit.Handle(g.logout))
	api := operator.Gateway{Registry: g.registry, Token: g.token, Metrics: g.Metrics, Supervisor: g.Supervisor, Own: own, PublicOrigins: g.PublicOrigins}
	api.Mount(own.With(g.Keys.Require(token.Operator)))
	page := newWeb(g.Web)

	return server.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path := r.URL.Path
		if path == "/readyz" || strings.HasPrefix(path, "/api/") {
			<-g.registry.Warm() // A moment at the start, and better than calling a service down that isn't.
		}
		if !strings.HasPrefix(path, "/api/operator/") { // An operator's request may take minutes.
			server.LimitWriting(w)
		}
		switch {
		case isOwn(path):
			own.ServeHTTP(w, r)
		case isArchive(r):
			g.route(&server.Download{ResponseWriter: w}, r)
		case strings.HasPrefix(path, "/api/"):
			g.route(w, r)
		default:
			page.ServeHTTP(w, r)
		}
	}), g.Classic)
}

func isOwn(path string) bool {
	switch path {
	case "/healthz", "/readyz", "/api/status", archivePath, "/api/logout":
		return true
	}
	return isContract(path) || strings.HasPrefix(path, "/api/operator/") || strings.HasPrefix(path, "/internal/")
}

func (g *gateway) token() string { return g.Keys.Scoped(token.Member, time.Minute) }
