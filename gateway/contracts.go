package gateway

import (
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/apidoc"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/kit"
)

func isContract(path string) bool {
	return strings.HasPrefix(path, "/api/openapi.") || strings.HasPrefix(path, "/api/asyncapi.")
}

// documents is the cache of the merged OpenAPI and AsyncAPI documents.
type documents struct {
	mu       sync.Mutex
	fetched  map[string]fetchedContract // by service
	services []apidoc.Service           // what merged was made of
	merged   *apidoc.Documents
}

type fetchedContract struct {
	hash     string
	contract locator.Contract
}

func (g *gateway) mountContracts(r chi.Router) {
	serve := func(path, contentType string, pick func(*apidoc.Documents) []byte) {
		r.Get(path, kit.Handle(func(w http.ResponseWriter, _ *http.Request) error {
			<-g.registry.Complete()
			merged, err := g.mergeDocuments(g.outsideServices())
			if err == nil {
				w.Header().Set("Content-Type", contentType)
				_, _ = w.Write(pick(merged)) // If the client has gone there is nobody to tell.
			}
			return err
		}))
	}
	serve("/api/openapi.yaml", "application/yaml", func(d *apidoc.Documents) []byte { return d.OpenAPI.YAML })
	serve("/api/openapi.json", "application/json", func(d *apidoc.Documents) []byte { return d.OpenAPI.JSON })
	serve("/api/asyncapi.yaml", "application/yaml", func(d *apidoc.Documents) []byte { return d.AsyncAPI.YAML })
	serve("/api/asyncapi.json", "application/json", func(d *apidoc.Documents) []byte { return d.AsyncAPI.JSON })
}

// watchContracts merges a contract as soon as its service registers. So a bad fragment is logged at once,
// and the documents keep a service that has gone down.
func (g *gateway) watchContracts(ctx context.Context) {
	for {
		changed := g.registry.Changed()
		if services := g.outsideServices(); len(services) > 0 {
			_, _ = g.mergeDocuments(services) // A request for a document reports the error.
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// outsideServices returns the services that the built-in documents don't describe.
func (g *gateway) outsideServices() (services []apidoc.Service) {
	table := g.routing.table.Load()
	for _, name := range g.registry.Names() {
		registration, _ := g.registry.Service(name)
		if slices.Contains(g.Services, name) {
			continue
		}
		routes := slices.DeleteFunc(slices.Clone(registration.Routes), func(pattern string) bool {
			return apidoc.IsBuiltIn(pattern) || table.routes[apidoc.Shape(pattern)].service != name
		})
		if len(routes) > 0 {
			services = append(services, apidoc.Service{Name: name, Routes: routes, Contract: g.contractOf(registration)})
		}
	}
	return services
}

// contractOf fetches a contract once. If that fails, the service's routes are listed without it, and the
// next call tries again.
func (g *gateway) contractOf(service locator.Registration) locator.Contract {
	d := &g.documents
	d.mu.Lock()
	known := d.fetched[service.Service]
	d.mu.Unlock()
	if known.hash == service.ContractHash {
		return known.contract
	}
	alive := slices.ContainsFunc(g.registry.List(), func(i locator.Instance) bool { return i.ID == service.ID })
	if !alive || service.ContractHash == "" {
		return locator.Contract{}
	}
	contract, err := locator.FetchContract(context.Background(), service.Instance, g.token())
	if err != nil {
		slog.Warn("could not fetch a service's contract", "instance", service.String(), "error", err)
		return locator.Contract{}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fetched[service.Service] = fetchedContract{service.ContractHash, contract}
	return contract
}

func (g *gateway) mergeDocuments(services []apidoc.Service) (*apidoc.Documents, error) {
	d := &g.documents
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.merged != nil && reflect.DeepEqual(services, d.services) {
		return d.merged, nil
	}
	merged, err := apidoc.Merge(services)
	if err != nil {
		return nil, err
	}
	for _, reason := range merged.LeftOut {
		slog.Warn(reason.Error())
	}
	d.services, d.merged = services, &merged
	return d.merged, nil
}
