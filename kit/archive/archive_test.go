package archive_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/kit/kittest"
)

type noted struct{ Name string }

func (noted) EventType() string { return "Noted" }

// serve runs a service whose share is the names that are noted in a log, and some more sections.
func serve(t *testing.T, more ...archive.Section) (*kittest.Server, *eventtest.Log) {
	log := eventtest.NewLog(t, "names")
	return kittest.Start(t, "notes", func(_ context.Context, env *kit.Env) (*kit.Service, error) {
		projection := eventstore.NewProjection(env.Store, "names", log)
		table := eventstore.NewTable[bool](projection, "names")
		eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e noted) error {
			if e.Name == "poison" {
				return eventstore.ErrUnavailable
			}
			return table.Put(b, b.Event.Key, e.Name, true)
		})
		routes := kit.NewRouter()
		archive.Serve(env, routes, []kit.Awaiter{projection}, append([]archive.Section{archive.IDs("names", table)}, more...)...)
		return &kit.Service{Routes: routes, Consumers: []*eventstore.Consumer{projection}}, nil
	}), log
}

type share struct {
	UserID, Greeting string
	Names            []string
	Stale            bool
}

func TestAShareHasEveryRowOfItsUserAndIsTheirsAlone(t *testing.T) {
	s, log := serve(t, archive.Value("greeting", func(_ context.Context, user string) (string, error) { return `"hello" ` + user, nil }))
	for user, n := range map[string]int{"owl": 0, "finch": 1, "robin": 400, "wren": 401} {
		want, events := []string{}, eventtest.Events{}
		for i := range n {
			want = append(want, fmt.Sprintf("%03d of %s", i, user))
			events = append(events, noted{want[i]})
		}
		log.Given(user, events...)
		var got share
		s.As(user).Get("/api/archive/notes/"+strings.ToUpper(user), &got)
		if got.UserID != user || got.Greeting != `"hello" `+user || got.Names == nil || !slices.Equal(got.Names, want) {
			t.Errorf("%s got %+v", user, got)
		}
	}
	s.As("finch").Do("GET", "/api/archive/notes/wren", nil).WantProblem(http.StatusForbidden, "forbidden")
	s.Do("GET", "/api/archive/notes/wren", nil).WantProblem(http.StatusUnauthorized, "unauthorized")
}

func TestAShareThatLagsSaysSo(t *testing.T) {
	s, log := serve(t)
	log.Given("wren", noted{"poison"})
	var got share
	if s.As("wren").Do("GET", "/api/archive/notes/wren", nil).Want(http.StatusOK).Decode(&got); !got.Stale {
		t.Errorf("got %+v", got)
	}
}

func TestAnEarlyErrorIsTheResponse(t *testing.T) {
	s, _ := serve(t, archive.Value("greeting", func(context.Context, string) (string, error) { return "", eventstore.ErrUnavailable }))
	s.As("wren").Do("GET", "/api/archive/notes/wren", nil).WantProblem(http.StatusServiceUnavailable, "unavailable")
}

// The second page is not read until the client has some of the first.
func TestAShareIsStreamedAndALateErrorBreaksIt(t *testing.T) {
	received := make(chan struct{})
	s, _ := serve(t, archive.List("long", func(ctx context.Context, _ string, page eventstore.Range) ([]string, string, error) {
		if page.After == "" {
			return []string{strings.Repeat("a", 100<<10)}, "a", nil
		}
		select {
		case <-received:
		case <-ctx.Done():
		}
		return nil, "", eventstore.ErrUnavailable
	}))
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/archive/notes/wren", nil)
	req.Header.Set("Authorization", "Bearer "+s.Env.Keys.Session("wren", time.Now()).Token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	close(received)
	if body, err := io.ReadAll(res.Body); res.StatusCode != http.StatusOK || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("status %d, %d bytes, %v", res.StatusCode, len(body), err)
	}
}
