package client_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
)

// script answers each request with the next handler, and collects their idempotency keys.
func script(t *testing.T, handlers ...http.HandlerFunc) (client.Client, chan string) {
	keys, next := make(chan string, len(handlers)), make(chan http.HandlerFunc, len(handlers))
	for _, handler := range handlers {
		next <- handler
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Idempotency-Key")
		(<-next)(w, r)
	}))
	t.Cleanup(server.Close)
	return client.Client{URL: server.URL}, keys
}

func refuse(code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { problem.Write(w, problem.New(code, "refused")) }
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestInsistRepeatsWithOneKey(t *testing.T) {
	c, keys := script(t, drop, refuse(problem.OutcomeUnknown), func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`7`)) })
	var response int
	if err := c.Retry(t.Context(), http.MethodPost, "/", nil, &response); err != nil || response != 7 {
		t.Fatalf("got %d, %v", response, err)
	}
	if sent := []string{<-keys, <-keys, <-keys}; sent[0] == "" || len(slices.Compact(sent)) != 1 {
		t.Errorf("the keys were %q", sent)
	}
}

func TestInsistStopsAtARefusal(t *testing.T) {
	c, _ := script(t, refuse(problem.NotFound))
	if err := c.Retry(t.Context(), http.MethodGet, "/", nil, nil); !problem.Is(err, problem.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestInsistNamesTheLastFailureWhenTimeRunsOut(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c, _ := script(t, refuse(problem.Unavailable), func(http.ResponseWriter, *http.Request) { cancel(); panic(http.ErrAbortHandler) })
	if err := c.Retry(ctx, http.MethodPost, "/", nil, nil); !problem.Is(err, problem.Unavailable) || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
