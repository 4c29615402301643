package host

import (
	"context"
	"errors"
	"net/http"
	"os"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

// A state has either a service, or the trouble that keeps it from opening.
type state struct {
	*kit.Service
	contract      *locator.Contract
	log           locator.Log
	routes        []string
	uploads       []string // the paths of those routes that take a file
	operated      operator.Instance
	api, internal http.Handler
	trouble       error
}

// unready depends on the service's own database, and on no other service.
func (s *state) unready() error {
	if s.Service != nil && s.Log != nil {
		return s.Log.Err()
	}
	return s.trouble
}

// adopt starts to serve a service, and tells the gateways.
func (h *Host) adopt(ctx context.Context, service *kit.Service) error {
	for _, consumer := range service.Consumers {
		if err := consumer.CreateTables(ctx); err != nil {
			return err
		}
		consumer.Intercept(h.Faults.Source)
	}
	if service.Routes.Chi == nil {
		service.Routes = kit.NewRouter()
	}
	if service.Log != nil {
		service.Routes.With(h.keys.Require(token.Streams)).Chi.Method(http.MethodGet, streamPath(service.Log.Name()), service.Log)
	}
	s := &state{Service: service, routes: rest.Routes(service.Routes.Chi), operated: operator.Instance{Service: h.config.Name, Log: service.Log}}
	s.uploads, s.operated.Checks = service.Routes.Uploads(), service.Checks
	for _, consumer := range service.Consumers {
		s.operated.Projections = append(s.operated.Projections, consumer)
	}
	s.operated.Projections = append(s.operated.Projections, service.Projections...)
	internal := s.operated.Routes()
	if service.Operator.Chi != nil {
		internal.Handle("/internal/api/operator/*", relayed(service.Operator))
	}
	s.api, s.internal = h.Faults.Routes(service.Routes), internal
	var events []eventstore.Payload
	if service.Log != nil {
		stamp, err := service.Log.Stamp(ctx)
		if errors.Is(err, eventstore.ErrUnwritable) {
			stamp = "" // The gateways can't then tell this store from a copy, but reads go on.
		} else if err != nil {
			return err
		}
		events, s.log = service.Log.EventTypes(), locator.Log{Identity: service.Log.Identity(), Stamp: stamp}
	}
	s.contract = locator.NewContract([]byte(service.OpenAPI), []byte(service.AsyncAPI), events, service.Routes.Sockets()...)
	h.Faults.Arm()
	h.state.Store(s)
	h.locator.Announce()
	return nil
}

func (h *Host) instance(ready bool) locator.Instance {
	return locator.Instance{
		ID: h.id, Service: h.config.Name, Number: h.config.Instance, URL: h.url, PID: os.Getpid(),
		Ready: ready, Unwritable: h.Writes.cause(),
	}
}

func (h *Host) describe() locator.Registration {
	s := h.state.Load()
	self := locator.Registration{Instance: h.instance(s.unready() == nil), Routes: s.routes, Uploads: s.uploads, Log: s.log, Contract: s.contract, Consumers: map[string]string{}}
	self.Gateways = h.config.Gateways
	if s.Service == nil {
		return self
	}
	if s.Notice != nil {
		self.Notice = s.Notice()
	}
	if s.Log != nil {
		self.Partitions = s.Log.Partitions()
	}
	for _, consumer := range s.operated.Projections {
		self.Consumers[consumer.Name()] = consumer.Source().Name()
	}
	return self
}
