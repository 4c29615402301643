// Package member makes a program a part of a running Chirper, in the same way as Chirper's own
// services: it registers a name and its routes with the gateways, finds streams, and checks tokens.
//
//	m, err := member.New(member.Config{Name: "hello", Gateways: gateways, SecretFile: ".chirper/secret"})
//	…
//	err = m.Run(ctx, nil, func(ctx context.Context) (*member.Service, error) {
//		routes := chi.NewRouter()
//		routes.Get("/api/hello", hello)
//		return &member.Service{Routes: routes}, nil
//	})
//
// examples/bookmarks is a whole service.
package member

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/token"
)

// Config says who a process is, and which system it joins.
type Config struct {
	// Name is the service's: lower-case letters and digits. Processes of one name share its work.
	Name string

	// Instance tells processes of one name apart in lists. Zero means 1.
	Instance int

	// Gateways are the URLs of all the gateways. None needs to be up.
	Gateways []string

	// SecretFile holds the secret that all parts of the system share.
	SecretFile string

	// Advertise is the host:port at which the other parts reach this one. It defaults to the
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
	config  Config
	keys    *token.Keys
	id, url string
	locator *locator.Client
	state   atomic.Pointer[state]
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// New reads the secret. The member joins when it is run.
func New(config Config) (*Member, error) {
	if !validName.MatchString(config.Name) {
		return nil, fmt.Errorf("a service's name is lower-case letters and digits, unlike %q", config.Name)
	}
	secret, err := token.ReadSecret(config.SecretFile)
	if err != nil {
		return nil, fmt.Errorf(`can't read the system's secret, which "chirper dev" makes in its data folder: %w`, err)
	}
	config.Instance = cmp.Or(config.Instance, 1)
	m := &Member{id: uuid.NewString(), config: config, keys: token.NewKeys(secret)}
	m.locator = &locator.Client{Describe: m.describe, Token: m.token}
	return m, nil
}

// User returns the id of the user who is signed in, or an error that is safe to show with a 401.
func (m *Member) User(r *http.Request) (string, error) { return m.keys.User(r) }

// Stream returns another service's log. While that service is down, its readers wait, and they
// connect as soon as the locator announces it.
func (m *Member) Stream(log string) eventstore.Source {
	return &eventstore.Remote{
		Log: log,
		Locate: func(ctx context.Context) (string, string, error) {
			instance, err := m.locator.Find(ctx, log)
			return instance.URL + streamPath(log), m.token(), err
		},
		Outlive: func(ctx context.Context, streamURL string) {
			m.locator.AwaitReplacement(ctx, log, strings.TrimSuffix(streamURL, streamPath(log)))
		},
	}
}

// Instances returns the URLs of a service's ready instances, other than this one, and a channel that
// is closed when they may have changed.
func (m *Member) Instances(service string) (urls []string, changed <-chan struct{}) {
	list, changed := m.locator.List()
	for _, instance := range list.Of(service).Ready() {
		if instance.ID != m.id {
			urls = append(urls, instance.URL)
		}
	}
	return urls, changed
}

func streamPath(log string) string { return "/api/streams/" + log }

func (m *Member) token() string { return m.keys.Scoped(token.Member, time.Hour) }
