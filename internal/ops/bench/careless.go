package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/search"
)

// Two accounts have a password, and a third has chirps of the greatest length.
const (
	careless = "bench_careless"
	careful  = "bench_careful"
	wordy    = "bench_wordy"
	password = "a benchmark's password"

	fewFiles = 1024
)

// A habit is one thing that a careless client does to a service, on many connections at once.
type habit struct {
	name, service string
	connections   int
	each          load.Call // what one connection does until its context ends. It fails only if it can't start
	other         load.Call // what another user does meanwhile
}

func (b *bench) careless(ctx context.Context) (func(context.Context) error, error) {
	if err := b.addCrowd(ctx); err != nil {
		return nil, err
	}
	long := filling{chirpapi.Log, b.scaled(1000), func(i int) entry { return chirpEntry(wordy, i, nearlyEqual(140)) }}
	if err := b.fill(ctx, long); err != nil {
		return nil, err
	}
	for _, id := range []string{careless, careful} {
		if _, err := (client.Client{URL: b.operator.URL, MustRespond: true}).Join(ctx, id, "Benchmark", password); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context) error {
		var checked atomic.Int32
		for _, h := range b.habits(&checked) {
			if err := b.endure(ctx, h); err != nil {
				return fmt.Errorf("%s: %w", h.name, err)
			}
		}
		b.record("wrong passwords that were checked", float64(checked.Load()), "", atMost(10))
		return b.endureWithFewFiles(ctx)
	}, nil
}

func (b *bench) habits(checked *atomic.Int32) []habit {
	nobody, wide, gateway := new(user), b.own.signIn(reader), b.operator.URL
	get := func(u *user, path string) load.Call { return b.call(u, http.MethodGet, path, nil) }
	account := func(path, id, password string) load.Call {
		return b.call(nobody, http.MethodPost, path, client.Fields{"userId": id, "name": "Benchmark", "password": password})
	}
	guess := func(ctx context.Context) error {
		if problem.Is(account("/api/login", careless, "not the password")(ctx), "wrong_password") {
			checked.Add(1)
		}
		return nil
	}
	var ids []string
	for i := range b.scaled(5000) {
		ids = append(ids, fan(i))
	}
	everyone, _ := json.Marshal(map[string]any{"userIds": ids, "fromTime": 0})
	post := func(ctx context.Context) error { return b.postAs(ctx, b.own.signIn(careful), uuid.NewString()) }
	signIn, find, feed := account("/api/login", careful, password), get(nobody, "/api/search/chirps?q=river"), "/api/activity/"+reader+"/feed"

	return []habit{
		{"unread pages", chirpapi.Log, 520, stall(gateway, "GET /api/chirps/"+wordy+"?limit=200", "\r\n"), post},
		{"sign-ins", friendapi.Log, 300, again(account("/api/login", careless, password)), signIn},
		{"sign-ups of a taken id", friendapi.Log, 300, again(account("/api/users", careless, password)), signIn},
		{"wrong passwords", friendapi.Log, 200, guess, signIn},
		{"wide history sockets", chirpapi.Log, 150, ignore(gateway+"/api/chirpstream/history", everyone), b.readProfile},
		{"wide live sockets", chirpapi.Log, 150, ignore(gateway+"/api/chirpstream/live", everyone), b.readProfile},
		{"page 2 of a wide feed", activityapi.Log, 128, again(b.secondPage(wide, feed)), b.readUncachedFeed},
		{"the end of a wide feed", activityapi.Log, 128, again(get(wide, kit.NextPage(feed, "2000", pageSize))), b.readUncachedFeed},
		{"searches for a letter", search.Name, 32, again(get(nobody, "/api/search/users?q=b")), find},
		{"searches for a long run", search.Name, 8, again(get(nobody, "/api/search/chirps?q="+url.QueryEscape(nearlyEqual(279)))), find},
		{"unfinished bodies", chirpapi.Log, 200, stall(gateway, "POST /api/logout", "Content-Length: 2000\r\n\r\n{"), post},
	}
}

// nearlyEqual returns 280 Chinese characters, of which one differs.
func nearlyEqual(at int) string {
	return strings.Repeat("好", at) + "鸟" + strings.Repeat("好", 279-at)
}

// endureWithFewFiles uses the second gateway. The other user needs a new connection for each request.
func (b *bench) endureWithFewFiles(ctx context.Context) error {
	gateway := b.own.gateways[1]
	restart := func(files int) error {
		b.own.secondGatewayFiles.Store(int64(files))
		return b.own.restart(ctx, secondGateway)
	}
	read := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		err := send(ctx, http.MethodGet, gateway+"/api/chirps/"+wordy, "", http.Header{"Connection": {"close"}}, nil, func(*http.Response) error { return nil })
		if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) {
			return fmt.Errorf("%w: %w", load.ErrRefused, err) // This process was too busy to send the request in time.
		}
		return err
	}
	if err := restart(fewFiles); err != nil {
		return err
	}
	err := b.endure(ctx, habit{"sockets beyond ulimit -n", chirpapi.Log, 2000, ignore(gateway+"/api/chirpstream/live", []byte(`{"userIds":[]}`)), read})
	return errors.Join(err, restart(0))
}

// endure starts with new processes, whose memory holds nothing that could be used again.
func (b *bench) endure(ctx context.Context, h habit) error {
	if err := b.own.restart(ctx, firstGateway, h.service); err != nil {
		return err
	}
	transport.CloseIdleConnections()
	b.once(ctx, h.other)
	all := append([]string{firstGateway, secondGateway}, b.Services...)
	usual, most, slowest := b.megabytes(ctx, all...), 0.0, 0.0

	during, stop := context.WithTimeout(ctx, b.Duration)
	defer stop()
	var running sync.WaitGroup
	var failure atomic.Pointer[error]
	for range b.scaled(h.connections) {
		running.Go(func() {
			if err := h.each(during); err != nil && during.Err() == nil {
				failure.Store(&err)
			}
		})
	}
	running.Go(func() {
		for more := true; more; more = retry.Pause(during, 100*time.Millisecond) {
			most = max(most, b.megabytes(ctx, all...))
		}
	})
	for more := true; more; more = retry.Pause(during, 20*time.Millisecond) {
		slowest = max(slowest, b.once(ctx, h.other))
	}
	if running.Wait(); failure.Load() != nil {
		return *failure.Load()
	}
	b.record(h.name+": another's slowest", slowest, "ms", atMost(1000))
	b.record(h.name+": more memory", max(0, most-usual), "MB", atMost(300))
	return nil
}
