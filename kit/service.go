package kit

import (
	"cmp"
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// An OpenFunc builds a service. It is called again while its error wraps [eventstore.ErrUnavailable], so
// the database may start later than the service.
type OpenFunc func(context.Context, *Env) (*Service, error)

// A Service is what there is to run. Every field may be empty.
type Service struct {
	// Routes, all under /api/, are served through the gateways. Requests with the same {id} in their
	// path go to the same instance: the owner of that key's partition of the log.
	Routes Router

	// Log is streamed at /api/streams/NAME, and closed at the end.
	Log *eventstore.Log

	// Consumers are run with their partitions spread over the instances.
	Consumers []*eventstore.Consumer

	// Projections are read models that the service keeps up to date by itself, in Tasks. They are
	// listed and verified like consumers.
	Projections []eventstore.Projection

	// Checks are what "chirper verify" runs beyond the read models, for what the service keeps elsewhere.
	Checks []func(context.Context) eventstore.Verdict

	// Tasks run on every instance until their context ends.
	Tasks []func(context.Context)

	// Operator has routes under /api/operator/. A gateway checks the operator's token, and relays only
	// those that it knows.
	Operator Router

	// Notice returns a short text for each heartbeat, which every instance gets from [Env.Notices].
	// Package kit/erasure sets it.
	Notice func() string

	// OpenAPI and AsyncAPI are fragments, in YAML or JSON, that the gateways merge into
	// /api/openapi.yaml and /api/asyncapi.yaml. Without them, the service's routes and the types of its
	// events are still listed there.
	OpenAPI, AsyncAPI string
}

// An Env is all that a service is given. Package kit/run fills it in.
type Env struct {
	// Name is the service's, and its log's.
	Name string

	// Instance tells the processes of one service apart. It starts at 1.
	Instance int

	// Store is the service's own database, which all its instances share.
	Store eventstore.Store

	// Partitions is how many a new log gets. Zero means the default.
	Partitions int

	// Data is a folder for files.
	Data string

	// Keys sign and check tokens.
	Keys *Keys

	// Gateways are the URLs of all the gateways.
	Gateways []string

	// Stream returns another service's log, and the same value each time for one name. While that
	// service is down, its readers wait.
	Stream func(log string) eventstore.Source

	// Instances returns the URLs of a service's ready instances, other than this one, and a channel
	// that is closed when they may have changed.
	Instances func(service string) (urls []string, changed <-chan struct{})

	// Notices returns the [Service.Notice] of every running instance that has one, and a channel that is
	// closed when they may have changed. It is nil outside a system.
	Notices func() (texts []string, changed <-chan struct{})

	// EraseAfter sets the [Env.GracePeriod].
	EraseAfter time.Duration
}

// DefaultGracePeriod is 30 days.
const DefaultGracePeriod = 720 * time.Hour

// GracePeriod returns how long what a user has deleted is kept before it is erased.
func (e *Env) GracePeriod() time.Duration { return cmp.Or(e.EraseAfter, DefaultGracePeriod) }

// OpenLog opens the service's log, and creates it if it is new. For a log with upcasters, call
// [eventstore.OpenLog] with the same store, name and partitions.
func (e *Env) OpenLog(ctx context.Context) (*eventstore.Log, error) {
	return eventstore.OpenLog(ctx, e.Store, eventstore.LogConfig{Name: e.Name, Partitions: e.Partitions})
}
