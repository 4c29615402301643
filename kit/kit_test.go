package kit_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
)

// serving starts a service that has one route for GET.
func serving(t *testing.T, pattern string, handler kit.Handler) *kittest.Server {
	return kittest.Start(t, "test", func(context.Context, *kit.Env) (*kit.Service, error) {
		routes := kit.NewRouter()
		routes.Get(pattern, handler)
		return &kit.Service{Routes: routes}, nil
	})
}

func TestEachErrorHasItsStatusAndOnlyProblemsAreShown(t *testing.T) {
	teapot := kit.NewProblem("teapot", http.StatusTeapot)
	for _, c := range []struct {
		err    error
		status int
		code   string
	}{
		{teapot.Errorf("no coffee"), http.StatusTeapot, "teapot"},
		{eventstore.Reject("teapot", "no coffee"), http.StatusTeapot, "teapot"},
		{eventstore.Reject("never_declared", "no"), http.StatusConflict, "never_declared"},
		{eventstore.ErrTooLarge, http.StatusRequestEntityTooLarge, "too_large"},
		{eventstore.ErrBusy, http.StatusServiceUnavailable, "overloaded"},
		{&kit.CallError{Status: http.StatusTooManyRequests, Code: "rate_limited"}, http.StatusServiceUnavailable, "unavailable"},
		{&kit.CallError{Status: http.StatusUnauthorized, Code: "unauthorized", Detail: "hidden"}, http.StatusInternalServerError, "internal"},
		{errors.New("hidden"), http.StatusInternalServerError, "internal"},
	} {
		s := serving(t, "/", func(http.ResponseWriter, *http.Request) error { return c.err })
		if r := s.Do("GET", "/", nil).WantProblem(c.status, c.code); strings.Contains(string(r.Body), "hidden") {
			t.Errorf("the client sees %s", r)
		}
	}
}

func TestAProblemCantBeDeclaredWrongly(t *testing.T) {
	for code, status := range map[string]int{"not_found": http.StatusGone, "Poll Closed": http.StatusGone, "fine": http.StatusOK} {
		t.Run(code, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Errorf("it took the status %d", status)
				}
			}()
			kit.NewProblem(code, status)
		})
	}
}

func TestParamCleansWhatIsTypedOrSaysWhatIsWrong(t *testing.T) {
	s := serving(t, "/{item}", func(w http.ResponseWriter, r *http.Request) error {
		item, err := kit.Param(r, "item")
		if err != nil {
			return err
		}
		return kit.JSON(w, http.StatusOK, item)
	})
	for typed, want := range map[string]string{"Cafe\u0301": "Café", "a/b": "a/b", "100%": "100%"} {
		var got string
		if s.Get("/"+url.PathEscape(" "+typed+" "), &got); got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
	for _, typed := range []string{" ", "a\x00b", "\xff", "a\nb", strings.Repeat("a", 101), strings.Repeat("👩‍👩‍👧", 100)} {
		s.Do("GET", "/"+url.PathEscape(typed), nil).WantProblem(http.StatusBadRequest, "invalid_request")
	}
}

type named struct {
	Name string `json:",omitempty"`
}

func (named) EventType() string { return "Named" }

func TestPagesLeadThroughAnySortKeysAndKeepTheQuery(t *testing.T) {
	log := eventtest.NewLog(t, "birds")
	s := kittest.Start(t, "test", func(_ context.Context, env *kit.Env) (*kit.Service, error) {
		consumer := eventstore.NewProjection(env.Store, "birds", log)
		table := eventstore.NewTable[named](consumer, "birds")
		eventstore.On(consumer, func(_ context.Context, b *eventstore.Batch, e named) error { return table.Put(b, "all", e.Name, e) })
		log.Run(consumer)

		type item struct { // The fast encoder would leave out its name.
			*named
			Rank int
		}
		routes := kit.NewRouter()
		routes.Get("/birds", func(w http.ResponseWriter, r *http.Request) error {
			return kit.PageOf(w, r, kit.NewestFirst, table, r.URL.Query().Get("of"), func(e eventstore.Entry[named]) item { return item{named: &e.Value} })
		})
		return &kit.Service{Routes: routes}, nil
	})
	want := []named{{"鳥"}, {"émeu"}, {"wren"}, {strings.Repeat("owl ", 100)}, {"finch"}}
	for _, bird := range want {
		log.Given("all", bird)
	}
	for _, limit := range []string{"1", "2", "5"} {
		if got := kittest.All[named](s.Client, "/birds?of=all&limit="+limit); !slices.Equal(got, want) {
			t.Errorf("pages of %s give %.20q", limit, got)
		}
	}
	if r := s.Get("/birds?of=none", new(any)); string(r.Body) != "[]\n" || r.Next() != "" {
		t.Errorf("an empty list is %s", r)
	}
}

func TestASocketSaysWhyItCloses(t *testing.T) {
	s := serving(t, "/", func(w http.ResponseWriter, r *http.Request) error {
		return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error {
			var ending int
			if err := socket.Receive(ctx, &ending); err != nil {
				return err
			}
			return []error{nil, kit.Invalid.Errorf("no"), errors.New("broken"), kit.NotFound.Errorf("gone"), kit.Unavailable.Errorf("later")}[ending]
		})
	})
	s.Do("GET", "/", nil).WantProblem(http.StatusBadRequest, "invalid_request")
	for frame, want := range map[any]int{0: 1000, 1: 1008, 2: 1013, 3: 1008, 4: 1013, "not a number": 1008} {
		socket := s.Dial("/")
		socket.Send(frame)
		if code, _ := socket.Closed(); code != want {
			t.Errorf("after %v it closed with %d", frame, code)
		}
	}
}
