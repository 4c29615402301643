// Package host runs one instance of a service: it registers with the gateways, serves the routes, runs
// this instance's partitions, and applies the operator's faults. Packages kit/run and member are its
// public faces.
package host

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/ops/faults"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

// Config says who an instance is, and which system it joins.
type Config struct {
	Name       string
	Instance   int
	Gateways   []string
	SecretFile string
	Advertise  string
}

// A Host is one instance.
type Host struct {
	Faults *faults.Faults
	Writes Writes

	config  Config
	keys    *token.Keys
	id, url string
	locator *locator.Client
	streams sync.Map // of each log, its eventstore.Source
	state   atomic.Pointer[state]
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// New reads the secret. The instance joins when it is run.
func New(config Config) (*Host, error) {
	if !validName.MatchString(config.Name) {
		return nil, fmt.Errorf("a service's name is lower-case letters and digits, unlike %q", config.Name)
	}
	keys, err := token.Open(config.SecretFile)
	if err != nil {
		return nil, fmt.Errorf(`can't read the system's secret, which "chirper dev" makes in its data folder: %w`, err)
	}
	return WithKeys(config, keys), nil
}

// WithKeys is [New] for a simulation, which has no secret file.
func WithKeys(config Config, keys *token.Keys) *Host {
	config.Instance = cmp.Or(config.Instance, 1)
	h := &Host{id: uuid.NewString(), config: config, keys: keys}
	h.Faults = &faults.Faults{Service: config.Name, Settings: &settings.Process}
	h.locator = &locator.Client{Describe: h.describe, Token: h.token}
	return h
}

// Env returns what the host has to give to a service, which is all but its storage.
func (h *Host) Env() *kit.Env {
	return &kit.Env{
		Name: h.config.Name, Instance: h.config.Instance, Keys: h.keys, Gateways: h.config.Gateways,
		Stream: h.stream, Instances: h.instances, Notices: h.notices,
	}
}

// stream gives one value for each log, because consumers share a subscription if their sources are equal.
func (h *Host) stream(log string) eventstore.Source {
	source, _ := h.streams.LoadOrStore(log, h.Faults.Source(&eventstore.Remote{
		Log: log,
		Locate: func(ctx context.Context) (string, string, error) {
			instance, err := h.locator.Find(ctx, log)
			return instance.URL + streamPath(log), h.token(), err
		},
		Outlive: func(ctx context.Context, streamURL string) {
			h.locator.AwaitReplacement(ctx, log, strings.TrimSuffix(streamURL, streamPath(log)))
		},
	}))
	return source.(eventstore.Source)
}

func (h *Host) instances(service string) (urls []string, changed <-chan struct{}) {
	list, changed := h.locator.List()
	for _, instance := range list.Of(service).Ready() {
		if instance.ID != h.id {
			urls = append(urls, instance.URL)
		}
	}
	return urls, changed
}

func (h *Host) notices() (texts []string, changed <-chan struct{}) {
	list, changed := h.locator.List()
	for _, instance := range list.Ready() {
		if instance.Notice != "" {
			texts = append(texts, instance.Notice)
		}
	}
	return texts, changed
}

func streamPath(log string) string { return "/api/streams/" + log }

func (h *Host) token() string { return h.keys.Scoped(token.Member, time.Hour) }
