package main

import (
	"net/http"
	"slices"
	"testing"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit/kittest"
)

// The test log delivers every event twice, as a real one may after a crash.
func TestTheProjectionKeepsTheLatestText(t *testing.T) {
	log := eventtest.NewLog(t, "notes")
	projection, items := newItems(memory.New(), log)
	log.Run(projection)

	log.Given("wren", ItemWritten{"milk", "one pint"}, ItemWritten{"milk", "two pints"})
	eventtest.Rows(t, items, "wren", map[string]item{"milk": {"milk", "two pints"}})
}

func TestRoutes(t *testing.T) {
	s := kittest.Start(t, "notes", open)
	wren := s.As("wren")

	wren.Do("PUT", "/api/notes/wren/seeds", `{"text": "a bag"}`).Want(http.StatusOK)
	wren.Do("PUT", "/api/notes/wren/milk", `{"text": "one pint"}`).Want(http.StatusOK)
	wren.Do("PUT", "/api/notes/wren/milk", `{"text": " "}`).WantProblem(http.StatusBadRequest, "invalid_request")
	wren.Do("PUT", "/api/notes/finch/milk", `{"text": "none"}`).WantProblem(http.StatusForbidden, "forbidden")

	want := []item{{"milk", "one pint"}, {"seeds", "a bag"}}
	if got := kittest.All[item](wren, "/api/notes/wren?limit=1"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	var share struct{ Items []item }
	if wren.Get("/api/archive/notes/wren", &share); !slices.Equal(share.Items, want) {
		t.Errorf("the archive has %v", share.Items)
	}
}

func TestDeletingAnAccountErasesItsList(t *testing.T) {
	s := kittest.Start(t, "notes", open)
	s.As("wren").Do("PUT", "/api/notes/wren/milk", `{"text": "one pint"}`).Want(http.StatusOK)
	s.As("finch").Do("PUT", "/api/notes/finch/milk", `{"text": "two pints"}`).Want(http.StatusOK)

	s.Erase(t, "wren")
	for user, want := range map[string]int{"wren": 0, "finch": 1} {
		if got := kittest.All[item](s.Client, "/api/notes/"+user); len(got) != want {
			t.Errorf("%s has %v", user, got)
		}
	}
}
