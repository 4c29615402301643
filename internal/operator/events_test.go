package operator

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

type liked struct{ Liker string }

func (liked) EventType() string { return "Liked" }

// A slowStore takes a tenth of a second to read commits.
type slowStore struct{ eventstore.Store }

func (s slowStore) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	time.Sleep(100 * time.Millisecond)
	return s.Store.Commits(ctx, from, limit)
}

func TestASearchOfALongLogStopsInTimeAndGoesOnFromThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := slowStore{memory.New()}
		open := func() *eventstore.Log {
			log, err := eventstore.OpenLog(t.Context(), store, eventstore.LogConfig{Name: "like", Partitions: 2})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(log.Close)
			return log
		}
		likes := eventstore.NewEntities(open(), eventstore.Entity[int]{Events: []eventstore.Payload{liked{}}, Apply: func(int, eventstore.Payload) int { return 0 }})
		var want []string
		for i := range 3000 {
			key, liker := fmt.Sprintf("annabel%d/%d", i%7, i%3), "bob"
			switch i % 1000 {
			case 0:
				key = fmt.Sprint("ann/", i)
				want = append(want, key)
			case 500:
				key, liker = fmt.Sprint("bob/", i), "ann"
				want = append(want, key)
			}
			_, err := eventstore.Execute(t.Context(), likes, eventstore.Command{Key: key}, func(int) (int, []eventstore.Payload, error) {
				return 0, []eventstore.Payload{liked{liker}}, nil
			})
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Millisecond)
		}

		routes := Instance{Log: open()}.Routes()
		var got []string
		pages := 0
		for next := ""; pages == 0 || next != ""; pages++ {
			response := httptest.NewRecorder()
			routes.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/internal/events?about=+Ann&limit=6&before="+next, nil))
			var page struct {
				Events []eventstore.Event
				Next   string
			}
			if err := json.Unmarshal(response.Body.Bytes(), &page); err != nil || response.Code != http.StatusOK {
				t.Fatal(err, response.Body)
			}
			for _, e := range page.Events {
				got = append(got, e.Key)
			}
			next = page.Next
		}
		if slices.Reverse(got); !slices.Equal(got, want) || pages < 2 {
			t.Errorf("found %v in %d pages, want %v in several", got, pages, want)
		}
	})
}
