package gateway

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/internal/host"
	"github.com/chirper/chirper/internal/revocation"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// BenchmarkRevocationCheck sets the check beside the cheapest request that there can be: one through a gateway
// to a service that only asks who is signed in. There are 100,000 accounts, each with a revocation.
//
// A gateway parses a request's token once, with or without the check, and remembers the result. So that is
// part of the request here, and not of the check.
func BenchmarkRevocationCheck(b *testing.B) {
	const accounts, active = 100_000, 1000
	secretFile := filepath.Join(b.TempDir(), "secret")
	if err := os.WriteFile(secretFile, []byte("the secret of a benchmark"), 0o600); err != nil {
		b.Fatal(err)
	}
	keys, err := token.Open(secretFile)
	if err != nil {
		b.Fatal(err)
	}
	log, now := eventtest.NewLog(b, friendapi.Log), time.Now()
	var events []eventstore.Payload
	var tokens []string
	for i := range accounts {
		s := token.Session{User: fmt.Sprint("bird", i), Serial: now.UnixMilli(), Account: 1}
		events = append(events, friendapi.UserCreated{UserID: s.User, Account: s.Account},
			friendapi.TokensEnded{UserID: s.User, Last: s.Serial - 1, Reason: friendapi.PasswordChanged, Until: s.Expires()})
		if (i+1)%(accounts/active) == 0 {
			log.Given(s.User, events...)
			events, tokens = nil, append(tokens, "Bearer "+keys.Issue(s).Token)
		}
	}

	var check time.Duration
	b.Run("check", func(b *testing.B) {
		g := &gateway{Config: Config{Keys: keys}, revocations: revocations{Copy: revocation.Open(""), settled: make(chan struct{})}}
		ctx, caughtUp := context.WithCancel(b.Context())
		g.revocations.Run(ctx, log, caughtUp, func() {})
		close(g.revocations.settled)
		r := httptest.NewRequest(http.MethodGet, "/api/who", nil)
		for i := 0; b.Loop(); i++ {
			r.Header["Authorization"] = tokens[i%active:][:1]
			if passed, _ := g.checkTokens(r); passed.User == "" {
				b.Fatal("a good token was refused")
			}
			g.Keys.Translate(r)
		}
		check = b.Elapsed() / time.Duration(b.N)
	})
	b.Run("request", func(b *testing.B) {
		r, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, serveWho(b, keys, secretFile), nil)
		send := func(i int) bool {
			r.Header["Authorization"] = tokens[i%active:][:1]
			res, err := http.DefaultClient.Do(r)
			if err != nil {
				b.Fatal(err)
			}
			defer res.Body.Close()
			_, _ = io.Copy(io.Discard, res.Body)
			return res.StatusCode == http.StatusOK
		}
		kittest.Eventually(b, "the service joins", func() bool { return send(0) })
		for i := 0; b.Loop(); i++ {
			if !send(i) {
				b.Fatal("a request failed")
			}
		}
		b.ReportMetric(100*float64(check)*float64(b.N)/float64(b.Elapsed()), "%check")
	})
}

func serveWho(b *testing.B, keys *token.Keys, secretFile string) (url string) {
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			b.Fatal(err)
		}
		return listener
	}
	front, back := listen(), listen()
	url = "http://" + front.Addr().String()
	instance, err := host.New(host.Config{Name: "who", Gateways: []string{url}, SecretFile: secretFile})
	if err != nil {
		b.Fatal(err)
	}
	routes := kit.NewRouter()
	routes.Get("/api/who", func(_ http.ResponseWriter, r *http.Request) error { _, err := keys.User(r); return err })
	go func() { _ = Run(b.Context(), front, Config{Keys: keys, Services: []string{"who"}}) }()
	go func() {
		_ = instance.Run(b.Context(), back, func(context.Context) (*kit.Service, error) { return &kit.Service{Routes: routes}, nil })
	}()
	return url + "/api/who"
}
