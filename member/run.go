package member

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/server"
)

// Run serves until ctx ends. It answers health checks at once, and calls open until that gives a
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
	if m.url, err = server.URL(listener, m.config.Advertise); err != nil {
		return err
	}
	m.state.Store(&state{trouble: errors.New("it is starting")})
	httpServer := server.Start(listener, m.routes())

	registered, leave := context.WithCancel(ctx)
	defer leave()
	for _, gateway := range m.config.Gateways {
		go m.locator.Run(registered, gateway)
	}

	service, err := m.open(ctx, open)
	if err != nil {
		leave()
		httpServer.Drain()
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	defer service.close()
	slog.Info("ready", "url", m.url)

	var tasks sync.WaitGroup
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	for _, task := range service.Tasks {
		tasks.Go(func() { task(working) })
	}
	tasks.Go(func() { m.share(working, service) })
	tasks.Go(func() { m.reportOutages(working) })

	<-ctx.Done()
	httpServer.Drain()
	stopWork()
	tasks.Wait()
	return nil
}

func (m *Member) open(ctx context.Context, open func(context.Context) (*Service, error)) (service *Service, err error) {
	warn := sync.OnceFunc(func() { slog.Warn("waiting for the database", "error", m.state.Load().trouble) })
	err = retry.Forever(ctx, func(func()) error {
		if service, err = open(ctx); err == nil {
			if err = m.adopt(ctx, service); err != nil {
				service.close()
			}
		}
		if !errors.Is(err, eventstore.ErrUnavailable) {
			return retry.Final(err)
		}
		m.state.Store(&state{trouble: err})
		warn()
		return err
	})
	return service, err
}

func (s *Service) close() {
	if s.Log != nil {
		s.Log.Close()
	}
}

// reportOutages logs the start and the end of an outage, so that nothing else has to.
func (m *Member) reportOutages(ctx context.Context) {
	for down := false; retry.Pause(ctx, 250*time.Millisecond); {
		err := m.state.Load().unready()
		if down == (err != nil) {
			continue
		}
		if down = err != nil; down {
			slog.Warn("lost the database", "error", err)
		} else {
			slog.Info("the database is back")
		}
		m.locator.Announce()
	}
}
