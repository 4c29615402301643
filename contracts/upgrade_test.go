package contracts_test

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// PhotoAdded is no longer written. It stays for the upcaster to read.
type PhotoAdded struct {
	URL string `json:"url"`
}

// MediaAdded has a new meaning, as a chirp may now get several things at once, and not only photos.
type MediaAdded struct {
	Media []Medium `json:"media"`
}

type Medium struct {
	Kind string `json:"kind"`
	URL  string `json:"url"`
}

func (PhotoAdded) EventType() string { return "PhotoAdded" }
func (MediaAdded) EventType() string { return "MediaAdded" }

var upgraded = eventstore.LogConfig{
	Name: "media",
	Upgrades: map[string]func(json.RawMessage) (eventstore.Payload, error){
		"PhotoAdded": func(stored json.RawMessage) (eventstore.Payload, error) {
			var old PhotoAdded
			err := json.Unmarshal(stored, &old)
			return MediaAdded{Media: []Medium{{Kind: "photo", URL: old.URL}}}, err
		},
	},
}

var gallery = eventstore.Entity[[]Medium]{
	Version: 1, // The state has changed, so older snapshots must be ignored.
	Events:  []eventstore.Payload{MediaAdded{}},
	Apply: func(media []Medium, event eventstore.Payload) []Medium {
		return append(media, event.(MediaAdded).Media...)
	},
}

func TestUpgradeOnRead(t *testing.T) {
	store := memory.New()
	open := func(config eventstore.LogConfig) *eventstore.Log {
		log, err := eventstore.OpenLog(t.Context(), store, config)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(log.Close)
		return log
	}
	original := open(eventstore.LogConfig{Name: upgraded.Name})
	photos := eventstore.Entity[int]{Events: []eventstore.Payload{PhotoAdded{}}, Apply: func(n int, _ eventstore.Payload) int { return n + 1 }}
	add := func(n int) (int, []eventstore.Payload, error) {
		return n, []eventstore.Payload{PhotoAdded{URL: "/nest.jpg"}}, nil
	}
	if _, err := eventstore.Execute(t.Context(), eventstore.NewEntities(original, photos), eventstore.Command{Key: "wren/1"}, add); err != nil {
		t.Fatal(err)
	}

	newer := open(upgraded)
	media, err := eventstore.Read(t.Context(), eventstore.NewEntities(newer, gallery), "wren/1", slices.Clone)
	if err != nil || !slices.Equal(media, []Medium{{"photo", "/nest.jpg"}}) {
		t.Errorf("the entity has %v, %v", media, err)
	}
	stored, streamed := firstEvent(t, original), firstEvent(t, newer)
	if streamed.Type != "MediaAdded" || string(streamed.Data) != `{"media":[{"kind":"photo","url":"/nest.jpg"}]}` || streamed.ID != stored.ID {
		t.Errorf("the stream has %s %s %s", streamed.ID, streamed.Type, streamed.Data)
	}
	if stored.Type != "PhotoAdded" {
		t.Errorf("what is stored became %s", stored.Type)
	}
}

func firstEvent(t *testing.T, log *eventstore.Log) (first eventstore.Event) {
	enough := errors.New("enough")
	err := log.Follow(t.Context(), eventstore.Cursor{}, func(events []eventstore.Event) error {
		first = events[0]
		return enough
	})
	if !errors.Is(err, enough) {
		t.Fatal(err)
	}
	return first
}

func TestTheDocsShowThisExample(t *testing.T) {
	page, noPage := os.ReadFile("../docs/events.md")
	source, noSource := os.ReadFile("upgrade_test.go")
	shown := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(page)
	if err := errors.Join(noPage, noSource); err != nil || shown == nil || !strings.Contains(string(source), string(shown[1])) {
		t.Errorf("the code in docs/events.md isn't this file's (%v)", err)
	}
}
