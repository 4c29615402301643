package chirp

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A scheduler is wren's client of a running service.
type scheduler struct {
	kittest.Client
	server    *kittest.Server
	friendLog *eventtest.Log
}

func newScheduler(t *testing.T) scheduler {
	t.Parallel()
	friendLog := eventtest.NewLog(t, friendapi.Log)
	server := kittest.Start(t, chirpapi.Log, New, slowLog{friendLog}, eventtest.NewLog(t, likeapi.Log))
	return scheduler{server.As("wren").With("Chirper-After", ""), server, friendLog}
}

func (s scheduler) put(id, message string, at any) kittest.Response {
	return s.Do("PUT", "/api/scheduled/wren/"+id, map[string]any{"message": message, "at": at})
}

func (s scheduler) list() []scheduledChirp {
	return kittest.All[scheduledChirp](s.Client, "/api/scheduled/wren")
}

func TestAScheduledChirpIsListedChangedAndPosted(t *testing.T) {
	s, first, second, soon := newScheduler(t), uuid.NewString(), uuid.NewString(), now().Add(time.Hour)
	s.put(first, "an early draft", soon.Add(time.Hour)).Want(http.StatusOK)
	s.put(second, "never to be seen", soon).Want(http.StatusOK)
	want := []scheduledChirp{{second, "never to be seen", soon, false}, {first, "an early draft", soon.Add(time.Hour), false}}
	if got := s.list(); !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
	s.server.As("finch").Do("GET", "/api/scheduled/wren", nil).Want(http.StatusForbidden)
	s.server.As("finch").Do("DELETE", "/api/scheduled/wren/"+first, nil).Want(http.StatusForbidden)
	s.Do("GET", "/api/chirps/wren/"+first, nil).Want(http.StatusNotFound)
	s.Do("DELETE", "/api/scheduled/wren/"+second, nil).Want(http.StatusNoContent)

	at := now().Add(100 * time.Millisecond)
	s.put(first, "the last word", at).Want(http.StatusOK)
	kittest.Eventually(t, "the list is empty", func() bool { return len(s.list()) == 0 })
	var got chirpapi.ChirpPosted
	if s.Get("/api/chirps/wren/"+first, &got); got.Message != "the last word" || got.Timestamp.Before(at) {
		t.Errorf("got %+v for %v", got, at)
	}
	s.put(first, "too late", soon).WantProblem(http.StatusConflict, "chirp_exists")
	s.Do("DELETE", "/api/scheduled/wren/"+first, nil).WantProblem(http.StatusConflict, "chirp_exists")

	for _, id := range []string{first, second} {
		history, err := s.server.Service.Log.History(t.Context(), chirpapi.Key("wren", id), 1000)
		public, _ := json.Marshal(history)
		if err != nil || len(history.Events) == 0 || strings.Contains(string(public), "early") || strings.Contains(string(public), "never") {
			t.Errorf("the public events are %s (%v)", public, err)
		}
	}
}

func TestTheTimeIsReadAsItIsTyped(t *testing.T) {
	s, day := newScheduler(t), now().AddDate(0, 0, 7).Format(time.DateOnly)
	for _, typed := range []string{day + "T09:30:00Z", " " + day + "t09:30:00.000z\n", day + " 11:30:00+02:00", day + "T04:00-05:30"} {
		var got scheduledChirp
		if s.put(uuid.NewString(), "morning", typed).Want(http.StatusOK).Decode(&got); got.At.Format(time.RFC3339) != day+"T09:30:00Z" {
			t.Errorf("%q gave %v", typed, got.At)
		}
	}
	for cause, at := range map[string]any{
		"with its zone": day + "T09:30:00", `unlike \"\"`: nil, "JSON number": 1900000000,
		"more than a year ahead": now().AddDate(1, 0, 1), "in the past": now().AddDate(0, 0, -2),
	} {
		if r := s.put(uuid.NewString(), "morning", at).Want(http.StatusBadRequest); !strings.Contains(string(r.Body), cause) {
			t.Errorf("%s; want %q", r, cause)
		}
	}
	s.Do("POST", "/api/chirps/wren", map[string]any{"message": "not yet", "at": now()}).Want(http.StatusBadRequest)
	s.put(uuid.NewString(), " ", now()).Want(http.StatusBadRequest)
	s.Do("PUT", "/api/scheduled/wren/"+uuid.NewString(), map[string]any{"message": "so", "at": now(), "replyTo": chirpapi.Ref{}}).Want(http.StatusBadRequest)
}

func TestAnAuthorHasAHundredScheduledChirpsAtMost(t *testing.T) {
	s, at := newScheduler(t), now().Add(time.Hour)
	for range maxScheduled {
		s.put(uuid.NewString(), "again", at).Want(http.StatusOK)
	}
	s.put(uuid.NewString(), "again", at).WantProblem(http.StatusBadRequest, "invalid_request")
	s.Do("DELETE", "/api/scheduled/wren/"+s.list()[0].UUID, nil).Want(http.StatusNoContent)
	s.put(uuid.NewString(), "again", at).Want(http.StatusOK)
}

func TestACancelThatRacesTheTimerSaysWhatHappened(t *testing.T) {
	s, at := newScheduler(t), now().Add(500*time.Millisecond)
	shown := map[string]int{} // the status that each chirp's GET must have
	for range 40 {
		id := uuid.NewString()
		s.put(id, "now or never", at).Want(http.StatusOK)
		shown[id] = http.StatusNotFound
	}
	time.Sleep(time.Until(at) - 5*time.Millisecond) // The cancels begin just before the timers.
	for id := range shown {
		if r := s.Do("DELETE", "/api/scheduled/wren/"+id, nil); r.Status != http.StatusNoContent {
			r.WantProblem(http.StatusConflict, "chirp_exists")
			shown[id] = http.StatusOK
		}
	}
	s.put(uuid.NewString(), "the last", now()).Want(http.StatusOK)
	kittest.Eventually(t, "the timers are past them all", func() bool { return len(s.list()) == 0 })
	for id, status := range shown {
		s.Do("GET", "/api/chirps/wren/"+id, nil).Want(status)
	}
}

// A slowLog takes longer to deliver an event than a timer takes to fire.
type slowLog struct{ *eventtest.Log }

func (l slowLog) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.Log.Follow(ctx, from, func(events []eventstore.Event) error {
		time.Sleep(400 * time.Millisecond)
		return receive(events)
	})
}

func TestNothingIsPostedForAnAccountThatIsNotActive(t *testing.T) {
	for _, state := range []friendapi.State{friendapi.Suspended, friendapi.Deactivated} {
		t.Run(string(state), func(t *testing.T) {
			s, id, at := newScheduler(t), uuid.NewString(), now()
			s.friendLog.Given("wren", friendapi.AccountStateChanged{UserID: "wren", State: state})
			s.put(id, "from the shadows", at).Want(http.StatusOK)
			kittest.Eventually(t, "its time comes", func() bool { list := s.list(); return len(list) == 0 || list[0].Missed })
			if len(s.list()) == 0 {
				t.Fatal("it was posted")
			}

			s.friendLog.Given("wren", friendapi.AccountStateChanged{UserID: "wren", State: friendapi.Active})
			s.put(id, "from the shadows", at).Want(http.StatusOK)
			kittest.Eventually(t, "it is posted when the author asks again", func() bool { return len(s.list()) == 0 })
			s.Do("GET", "/api/chirps/wren/"+id, nil).Want(http.StatusOK)
		})
	}
}
