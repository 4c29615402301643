package bench

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/member"
)

const (
	bareService = "bare"
	readers     = 64
)

func (b *bench) feed(ctx context.Context) (func(context.Context) error, error) {
	if err := b.populate(ctx); err != nil {
		return nil, err
	}
	b.warmUp(ctx, 1, readers, b.readFeed)

	return func(ctx context.Context) error {
		rate := b.peak(ctx, "feeds", readers, b.readFeed)
		if b.own != nil {
			err := b.withBare(ctx, func(bare load.Call) {
				b.record("feeds against the bare handler", rate/b.baseline(ctx, "the bare handler", readers, bare), "times", atLeast(0.5))
			})
			if err != nil {
				return err
			}
		}
		return b.climb(ctx, rate, b.readFeed)
	}, nil
}

// withBare joins the system with a handler that answers with one feed's bytes from memory.
func (b *bench) withBare(ctx context.Context, use func(load.Call)) error {
	var feed []byte
	u := b.anyone()
	if _, err := b.ask(ctx, u, http.MethodGet, "/api/activity/"+u.id+"/feed", nil, nil, func(body []byte) error { feed = slices.Clone(body); return nil }); err != nil {
		return err
	}
	routes := chi.NewRouter()
	routes.Get("/api/bare/{id}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(feed)
	})
	m, err := member.New(member.Config{Name: bareService, Gateways: b.own.gateways[:1], SecretFile: b.own.secretFile})
	if err != nil {
		return err
	}
	joined, leave := context.WithCancel(ctx)
	left := make(chan error)
	go func() {
		left <- m.Run(joined, nil, func(context.Context) (*member.Service, error) { return &member.Service{Routes: routes}, nil })
	}()

	listed, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = retry.Forever(listed, func(func()) error {
		return client.Client{URL: b.operator.URL}.Do(listed, http.MethodGet, "/api/bare/"+u.id, nil, nil)
	})
	if err == nil {
		use(func(ctx context.Context) error {
			return b.readPage(ctx, b.anyone(), "/api/bare/"+u.id, func(string) bool { return true })
		})
	}
	leave()
	if err := <-left; err != nil {
		return err
	}
	if err != nil {
		return err
	}
	return b.own.restart(ctx, firstGateway) // It would go on missing the service.
}

// mix has the shares of DeathStarBench's social network.
func (b *bench) mix(ctx context.Context) (func(context.Context) error, error) {
	if err := b.populate(ctx); err != nil {
		return nil, err
	}
	call := func(ctx context.Context) error {
		switch dice := rand.IntN(10); {
		case dice < 6:
			return b.readFeed(ctx)
		case dice < 9:
			return b.readProfile(ctx)
		}
		return b.postAny(ctx)
	}
	b.warmUp(ctx, 2, readers, call)
	return func(ctx context.Context) error { return b.climb(ctx, b.peak(ctx, "requests", readers, call), call) }, nil
}
