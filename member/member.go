// Package member makes a program a part of a running Chirper: it registers a name and its routes with
// the gateways, finds streams, and checks tokens.
//
// It is the first form of packages kit and kit/run, and forwards to them. Use those for a new service:
// they also have paging, sockets, flags and both stores.
package member

import (
	"context"
	"net"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/host"
	"github.com/chirper/chirper/kit"
)

// Config says who a process is, and which system it joins.
type Config struct {
	// Name is the service's: lower-case letters and digits. Processes of one name share its work.
	Name string

	// Instance tells processes of one name apart in lists. Zero means 1.
	Instance int

	// Gateways are the URLs of all the gateways. None needs to be up.
	Gateways []string

	// SecretFile holds the secret that all processes of the system share.
	SecretFile string

	// Advertise is the host:port at which the other processes reach this one. It defaults to the
	// listener's, with this machine's name if the listener is on every interface.
	Advertise string
}

// A Service is what a member runs. Every field may be empty.
type Service struct {
	// Routes, all under /api/, are served through the gateways. Requests with the same {id} in their
	// path go to the same instance: the owner of that key's partition of the log.
	Routes chi.Router

	// Log is streamed at /api/streams/NAME, and closed at the end.
	Log *eventstore.Log

	// Consumers are run with their partitions spread over the instances.
	Consumers []*eventstore.Consumer

	// Projections are listed and verified like consumers, and run by Tasks.
	Projections []eventstore.Projection

	// Tasks run on every instance until their context ends.
	Tasks []func(context.Context)
}

// A Member is one process of a service.
type Member struct {
	host *host.Host
	env  *kit.Env
}

// New reads the secret. The member joins when it is run.
func New(config Config) (*Member, error) {
	h, err := host.New(host.Config(config))
	if err != nil {
		return nil, err
	}
	return &Member{h, h.Env()}, nil
}

// Run serves until ctx ends. It serves health checks at once, and calls open until that gives a
// service or an error other than [eventstore.ErrUnavailable], so the database may come later. A nil
// listener means a free port of 127.0.0.1.
//
// To stop, it leaves the locator, finishes the requests that it has accepted, closes its sockets with
// "going away", and lets its consumers store their offsets.
func (m *Member) Run(ctx context.Context, listener net.Listener, open func(context.Context) (*Service, error)) (err error) {
	if listener == nil {
		if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
	}
	return m.host.Run(ctx, listener, func(ctx context.Context) (*kit.Service, error) {
		s, err := open(ctx)
		if err != nil {
			return nil, err
		}
		return &kit.Service{Routes: kit.Router{Chi: s.Routes}, Log: s.Log, Consumers: s.Consumers, Projections: s.Projections, Tasks: s.Tasks}, nil
	})
}

// User returns the id of the user who is signed in, or an error that is safe to show with a 401.
func (m *Member) User(r *http.Request) (string, error) { return m.env.User(r) }

// Stream returns another service's log. While that service is down, its readers wait, and they
// connect as soon as the locator announces it.
func (m *Member) Stream(log string) eventstore.Source { return m.env.Stream(log) }

// Instances returns the URLs of a service's ready instances, other than this one, and a channel that
// is closed when they may have changed.
func (m *Member) Instances(service string) (urls []string, changed <-chan struct{}) {
	return m.env.Instances(service)
}
