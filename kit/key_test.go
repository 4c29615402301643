package kit_test

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
)

// counting starts a service whose route responds with how many commands have been decided.
func counting(t *testing.T) (s *kittest.Server, entities *eventstore.Entities[int]) {
	decided := 0
	s = kittest.Start(t, "test", func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		log, err := env.OpenLog(ctx)
		if err != nil {
			return nil, err
		}
		entities = eventstore.NewEntities(log, eventstore.Entity[int]{})
		routes := kit.NewRouter()
		routes.Post("/", func(w http.ResponseWriter, r *http.Request) error {
			result, err := kit.Execute(w, r, entities, kit.Write{Actor: "wren", Entity: "one"}, answer(func() int { decided++; return decided }))
			if err != nil {
				return err
			}
			return kit.JSON(w, http.StatusOK, result.Answer)
		})
		return &kit.Service{Routes: routes, Log: log}, nil
	})
	return s, entities
}

func answer(with func() int) eventstore.Decision[int, int] {
	return func(int) (int, []eventstore.Payload, error) { return with(), nil, nil }
}

func post(s *kittest.Server, key string) (answer int) {
	s.With(kit.KeyHeader, key).Do("POST", "/", nil).Want(http.StatusOK).Decode(&answer)
	return answer
}

func TestAKeyIsTheSameWithAndWithoutQuotes(t *testing.T) {
	s, _ := counting(t)
	long := strings.Repeat("k", 255)
	for i, spellings := range [][]string{{`k`, `"k"`}, {`"l"`, `l`}, {`"a\"b\\"`, `a"b\`}, {long, `"` + long + `"`}, {`"k`}, {`"k"k"`}, {`""`, `""`}} {
		for _, key := range spellings {
			if got := post(s, key); got != i+1 {
				t.Errorf("%.20s got the answer of write %d, want %d", key, got, i+1)
			}
		}
	}
}

func TestAKeyThatWasStoredWithItsQuotesIsStillKnown(t *testing.T) {
	s, entities := counting(t)
	store := func(id string) {
		command := eventstore.Command{Key: "one", ID: id, Request: []any(nil)}
		if _, err := eventstore.Execute(t.Context(), entities, command, answer(func() int { return -1 })); err != nil {
			t.Fatal(err)
		}
	}
	store(`wren:"old"`)
	for i := range 1000 { // A snapshot moves the old one out of memory.
		store(strconv.Itoa(i))
	}
	store(`wren:"recent"`)
	for _, key := range []string{`"old"`, `"recent"`} {
		if post(s, key) != -1 {
			t.Errorf("%s was decided again", key)
		}
	}
}
