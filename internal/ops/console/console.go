// Package console is the operator's view of a running system: one page, on a port of its own, that
// shows what is up, what flows and what works, and breaks things on request.
//
// It depends on no other process. Each second it polls them all (survey.go), merges the responses with what
// it knew (picture.go), and sends the result to the open pages (watch.go). With no page open it does nothing.
package console

import (
	"context"
	"io/fs"
	"net/http"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

// Config describes a console.
type Config struct {
	Keys       *token.Keys
	Page       fs.FS
	Gateways   []string // URLs
	Prober     Prober
	Services   []string               // those to show first, in this order
	Supervisor *supervisor.Supervisor // nil unless this process is the parent of the others
	Metrics    http.Handler           // this process's own
	Loopback   bool                   // it listens on loopback, so a request for any other host name is DNS rebinding
}

// A Console is an [http.Handler].
type Console struct {
	http.Handler
	config   Config
	gateways *gateways
	picture  *picture // only the present watch touches it

	surveyNow chan struct{} // asks for the next survey now

	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup

	mu    sync.Mutex
	watch *watch // nil while no page is open
}

// New returns a console that is idle until a page asks for the state.
func New(config Config) *Console {
	c := &Console{config: config, gateways: &gateways{urls: config.Gateways, keys: config.Keys}, picture: newPicture(config.Services)}
	c.surveyNow = make(chan struct{}, 1)
	c.life, c.end = context.WithCancel(context.Background())
	c.Handler = server.Guard(c.routes(), config.Loopback)
	return c
}

// Close ends the polling, the probes and the demo traffic, and waits for them.
func (c *Console) Close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.work.Wait()
}

// routes leaves open only the health checks and the page's files, which hold nothing of the system.
// The token travels in a header. A cookie would also go to the app, as cookies ignore ports.
func (c *Console) routes() *chi.Mux {
	router := rest.NewRouter()
	rest.Health(router, kit.Handle(func(w http.ResponseWriter, _ *http.Request) error {
		return kit.JSON(w, http.StatusOK, map[string]bool{"ready": true})
	}))
	for _, path := range []string{"/", "/console.js", "/console.css", "/icon.svg"} {
		router.Method(http.MethodGet, path, http.FileServerFS(c.config.Page))
	}

	operator := router.With(ownOrigin, c.config.Keys.Require(token.Operator))
	operator.Method(http.MethodGet, "/metrics", c.config.Metrics)
	operator.Get("/api/console/state", kit.Handle(c.state))
	operator.Put("/api/console/traffic", kit.Handle(c.traffic))
	operator.Get("/api/operator/logs/{log}/events", c.gateways.relay(readTimeout))
	operator.Get("/api/operator/logs/{log}/state", c.gateways.relay(readTimeout))
	operator.Get("/api/operator/traces/{id}", c.gateways.relay(readTimeout))
	operator.Get("/api/operator/users/{id}", c.gateways.relay(readTimeout))
	for _, action := range []string{"suspend", "unsuspend", "reset"} {
		operator.Post("/api/operator/users/{id}/"+action, c.gateways.relay(commandTimeout))
	}
	operator.Post("/api/operator/verify", c.gateways.relay(verifyTimeout))

	commands := operator.With(c.surveyAfter)
	commands.Method(http.MethodPost, supervisor.Path+"/*", c.processes())
	commands.Put("/api/operator/settings/{key}", c.gateways.relay(commandTimeout))
	commands.Post("/api/operator/consumers/{action}/{service}/{name}", c.gateways.relay(commandTimeout))
	return router
}

// ownOrigin applies to reads the same-origin rule that server.Guard applies to writes.
func ownOrigin(next http.Handler) http.Handler {
	rule := http.NewCrossOriginProtection()
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		if rule.Check(&http.Request{Method: http.MethodPost, Host: r.Host, URL: r.URL, Header: r.Header}) != nil {
			return problem.New(problem.CrossOrigin, "only the console's own page may use it")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// processes goes straight to the supervisor, so that a dead gateway can be started.
func (c *Console) processes() http.Handler {
	if c.config.Supervisor != nil {
		return c.config.Supervisor.Handler()
	}
	return kit.Handle(func(http.ResponseWriter, *http.Request) error {
		return problem.New(problem.Invalid, "this console did not start the processes: use whatever did to control them")
	})
}
