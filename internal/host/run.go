package host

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
	"github.com/chirper/chirper/kit"
)

// Run serves until ctx ends. It serves health checks at once, and calls open until that gives a
// service or an error other than [eventstore.ErrUnavailable], so the database may come later.
func (h *Host) Run(ctx context.Context, listener net.Listener, open func(context.Context) (*kit.Service, error)) (err error) {
	if h.url, err = server.URL(listener, h.config.Advertise); err != nil {
		return err
	}
	h.state.Store(&state{trouble: errors.New("it is starting")})
	budget := server.NewBudget(server.FileLimit(), 1)
	httpServer := budget.Start(listener, h.routes(budget))

	registered, leave := context.WithCancel(ctx)
	defer leave()
	for _, gateway := range h.config.Gateways {
		go h.locator.Run(registered, gateway)
	}

	service, err := h.open(ctx, open)
	if err != nil {
		leave()
		httpServer.Drain()
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	defer closeLog(service)
	slog.Info("ready", "url", h.url)

	var tasks sync.WaitGroup
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	for _, task := range service.Tasks {
		tasks.Go(func() { task(working) })
	}
	tasks.Go(func() { h.runPartitions(working, service) })
	tasks.Go(func() { h.reportOutages(working) })

	<-ctx.Done()
	httpServer.Drain()
	stopWork()
	tasks.Wait()
	return nil
}

func (h *Host) open(ctx context.Context, open func(context.Context) (*kit.Service, error)) (service *kit.Service, err error) {
	warn := sync.OnceFunc(func() { slog.Warn("waiting for the database", "error", h.state.Load().trouble) })
	err = retry.Forever(ctx, func(func()) error {
		if service, err = open(ctx); err == nil {
			if err = h.adopt(ctx, service); err != nil {
				closeLog(service)
			}
		}
		if !errors.Is(err, eventstore.ErrUnavailable) {
			return retry.Final(err)
		}
		h.state.Store(&state{trouble: err})
		warn()
		return err
	})
	return service, err
}

func closeLog(s *kit.Service) {
	if s.Log != nil {
		s.Log.Close()
	}
}

// reportOutages logs the start and the end of an outage, so that nothing else has to.
func (h *Host) reportOutages(ctx context.Context) {
	for down := false; retry.Pause(ctx, 250*time.Millisecond); {
		err := h.state.Load().unready()
		if down == (err != nil) {
			continue
		}
		if down = err != nil; down {
			slog.Warn("lost the database", "error", err)
		} else {
			slog.Info("the database is back")
		}
		h.locator.Announce()
	}
}
