package member

import (
	"context"
	"net/http"
	"os"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/token"
)

// A state has either a service, or the trouble that keeps it from opening.
type state struct {
	*Service
	routes   []string
	operated operator.Instance
	internal http.Handler
	trouble  error
}

// unready depends on the service's own database, and on no other service.
func (s *state) unready() error {
	if s.Service != nil && s.Log != nil {
		return s.Log.Err()
	}
	return s.trouble
}

// adopt starts to serve a service, and tells the gateways.
func (m *Member) adopt(ctx context.Context, service *Service) error {
	for _, consumer := range service.Consumers {
		if err := consumer.CreateTables(ctx); err != nil {
			return err
		}
	}
	if service.Routes == nil {
		service.Routes = rest.NewRouter()
	}
	if service.Log != nil {
		service.Routes.With(m.keys.Require(token.Streams)).Method(http.MethodGet, streamPath(service.Log.Name()), service.Log)
	}
	s := &state{Service: service, routes: rest.Routes(service.Routes), operated: operator.Instance{Service: m.config.Name, Log: service.Log}}
	for _, consumer := range service.Consumers {
		s.operated.Projections = append(s.operated.Projections, consumer)
	}
	s.operated.Projections = append(s.operated.Projections, service.Projections...)
	s.internal = s.operated.Routes()
	m.state.Store(s)
	m.locator.Announce()
	return nil
}

func (m *Member) instance(ready bool) locator.Instance {
	return locator.Instance{ID: m.id, Service: m.config.Name, Number: m.config.Instance, URL: m.url, PID: os.Getpid(), Ready: ready}
}

func (m *Member) describe() locator.Registration {
	s := m.state.Load()
	self := locator.Registration{Instance: m.instance(s.unready() == nil), Routes: s.routes, Consumers: map[string]string{}}
	if s.Service == nil {
		return self
	}
	if s.Log != nil {
		self.Partitions = s.Log.Partitions()
	}
	for _, consumer := range s.operated.Projections {
		self.Consumers[consumer.Name()] = consumer.Source().Name()
	}
	return self
}
