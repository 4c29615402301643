package faults

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/settings"
)

// oneBatch delivers events that were committed 3, 1 and 0 seconds ago.
type oneBatch struct{ eventstore.Source }

func (oneBatch) Name() string { return "like" }

func (oneBatch) Follow(_ context.Context, _ eventstore.Cursor, receive func([]eventstore.Event) error) error {
	now := time.Now()
	return receive([]eventstore.Event{{Offset: 1, Time: now.Add(-3 * time.Second)}, {Offset: 2, Time: now.Add(-time.Second)}, {Offset: 3, Time: now}})
}

func TestEachEventIsDelayedFromItsOwnCommitAndComesTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, began := &Faults{Service: "chirp", Settings: new(settings.Settings)}, time.Now()
		f.Settings.Set("like.delay-stream", "2s")
		f.Settings.Set("chirp.deliver-twice", "on")
		var got []string
		err := f.Source(oneBatch{}).Follow(t.Context(), eventstore.Cursor{}, func(events []eventstore.Event) error {
			for _, e := range events {
				got = append(got, fmt.Sprint(e.Offset, " at ", time.Since(began)))
			}
			return nil
		})
		if want := []string{"1 at 0s", "1 at 0s", "2 at 1s", "2 at 1s", "3 at 2s", "3 at 2s"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestSlownessSparesTheStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &Faults{Service: "like", Settings: new(settings.Settings)}
		f.Settings.Set("slow", "1s")
		for path, want := range map[string]time.Duration{"/api/chirps/a/b/likes": time.Second, "/api/streams/like": 0} {
			began := time.Now()
			f.Routes(chi.NewRouter()).ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil))
			if took := time.Since(began); took != want {
				t.Errorf("%s was held for %s", path, took)
			}
		}
	})
}
