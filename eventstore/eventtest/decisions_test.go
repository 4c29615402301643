package eventtest

import (
	"errors"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

func TestDecisions(t *testing.T) {
	Decisions(t, boat, Cases[seats, int]{
		"a free seat": {When: book("wren"), Then: Events{Booked{"wren"}}, Answer: 1},
		"a full boat": {Given: Events{Booked{"wren"}, Booked{"finch"}}, When: book("robin"), Refused: "full"},
	})
}

type sank struct{ depth int }

func (sank) EventType() string { return "Sank" }

func TestWrongDecisionsAreCaught(t *testing.T) {
	wren, full, calls := Events{Booked{"wren"}}, Events{Booked{"wren"}, Booked{"finch"}}, 0
	causing := func(events ...eventstore.Payload) eventstore.Decision[seats, int] {
		return func(seats) (int, Events, error) { return 0, events, nil }
	}
	mutating := func(s seats) (int, Events, error) { s["finch"] = true; return 0, nil, nil }
	counting := func(seats) (int, Events, error) { calls++; return calls, nil, nil }

	wrong := Cases[seats, int]{
		"got: the answer 1\n":                 {When: book("wren"), Then: wren, Answer: 2},
		`and Booked {"guest":"finch"}`:        {When: book("finch"), Then: wren, Answer: 1},
		"got: the answer 0 and no events":     {When: causing(), Then: wren},
		`want: refused with "full"`:           {When: causing(), Refused: "full"},
		`got: refused with "full"`:            {Given: full, When: book("robin")},
		`want: refused with "closed"`:         {Given: full, When: book("robin"), Refused: "closed"},
		"an error that is no rejection: full": {When: eventstore.Refuse[seats, int](errors.New("full")), Refused: "full"},
		"the decision changed the state":      {Given: wren, When: mutating},
		"when it ran again":                   {When: counting, Answer: 1},
		"Sank is missing from Entity.Events":  {When: causing(sank{}), Then: Events{sank{}}},
		"has no When":                         {},
		"both Refused and Then":               {Given: full, When: book("robin"), Refused: "full", Then: wren},
	}
	for want, c := range wrong {
		mentions(t, c.check(boat), want)
	}
}

func TestWhatJSONWouldLoseIsCaught(t *testing.T) {
	type hull struct{ leaks int }
	entity := eventstore.Entity[hull]{Events: Events{sank{}}, Apply: func(h hull, _ eventstore.Payload) hull { return hull{h.leaks + 1} }}
	leaks := func(h hull) (int, Events, error) { return h.leaks, nil, nil }
	whole := func(hull) (hull, Events, error) { return hull{1}, nil, nil }

	mentions(t, Case[hull, int]{Given: Events{sank{}}, When: leaks, Answer: 1}.check(entity), "the state's fields must be exported")
	mentions(t, Case[hull, int]{Given: Events{sank{3}}, When: leaks}.check(entity), "the field depth of eventtest.sank is not exported")
	mentions(t, Case[hull, hull]{When: whole, Answer: hull{1}}.check(entity), "the answer can't be stored")
}

func mentions(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want an error with %q", err, want)
	}
}
