package kit_test

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// A model has read its log of five events up to an offset.
type model struct {
	log   string // "like" if empty
	at    int64
	away  error
	asked atomic.Int64

	awaited atomic.Int64
}

func (m *model) Source() eventstore.Source { return &eventstore.Remote{Log: cmp.Or(m.log, "like")} }

func (m *model) Heads(context.Context) (eventstore.Cursor, error) {
	m.asked.Add(1)
	time.Sleep(time.Millisecond)
	return eventstore.Cursor{Offsets: eventstore.Offsets{0: 5}}, m.away
}

func (m *model) Await(_ context.Context, wanted eventstore.Offsets) error {
	if m.awaited.Store(wanted[0]); wanted[0] > m.at {
		return errors.New("behind")
	}
	return nil
}

func readAfter(route http.Handler, after string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Chirper-After", after)
	route.ServeHTTP(w, r)
	return w
}

var nothing = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

func TestAfterHeadTellsALagFromALostWrite(t *testing.T) {
	for _, c := range []struct {
		model  *model
		after  string
		status int
		stale  string
	}{
		{&model{at: 5}, "like:0:5, HEAD", 200, ""},
		{&model{at: 4}, "like:0:4", 200, ""},
		{&model{at: 4}, "like:0:4,head", 200, "true"},
		{&model{at: 5}, "like:0:6", 200, "true"},
		{&model{at: 5}, "like:0:6,head", 409, ""},
		{&model{at: 5}, "chirp:0:6,head", 200, ""},
		{&model{at: 5, away: eventstore.ErrUnavailable}, "like:0:6,head", 200, "true"},
		{&model{at: 9, away: eventstore.ErrOffsetAhead}, "head", 200, "true"},
	} {
		if w := readAfter(kit.After(c.model)(nothing), c.after); w.Code != c.status || w.Header().Get("Chirper-Stale") != c.stale {
			t.Errorf("at %d, after %s: %d %v", c.model.at, c.after, w.Code, w.Header())
		}
	}
}

func TestAfterHeadWaitsForTheOtherLogsWhileOneIsAway(t *testing.T) {
	away, there := &model{log: "friend", away: eventstore.ErrUnavailable}, &model{at: 5}
	if w := readAfter(kit.After(away, there)(nothing), "head"); w.Header().Get("Chirper-Stale") != "true" || there.awaited.Load() != 5 {
		t.Errorf("it waited for offset %d, and responded with %v", there.awaited.Load(), w.Header())
	}
}

func TestRequestsShareAQuestionForTheHeadsThatIsAskedAfterTheyCame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{at: 5}
		route := kit.After(m)(nothing)
		var requests sync.WaitGroup
		for range 50 {
			requests.Go(func() { readAfter(route, "head") })
			time.Sleep(time.Microsecond)
		}
		if requests.Wait(); m.asked.Load() != 2 {
			t.Errorf("the log was asked %d times; want once for the first request, and once for the others", m.asked.Load())
		}
	})
}
