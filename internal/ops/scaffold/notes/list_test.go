package main

import (
	"testing"

	"github.com/chirper/chirper/eventstore/eventtest"
)

func TestWrite(t *testing.T) {
	type events = eventtest.Events
	eventtest.Decisions(t, entity, eventtest.Cases[list, item]{
		"a new item is written": {
			When: write("milk", "one pint"),
			Then: events{ItemWritten{"milk", "one pint"}}, Answer: item{"milk", "one pint"},
		},
		"another text replaces it": {
			Given: events{ItemWritten{"milk", "one pint"}},
			When:  write("milk", "two pints"),
			Then:  events{ItemWritten{"milk", "two pints"}}, Answer: item{"milk", "two pints"},
		},
		"the same text changes nothing": {
			Given: events{ItemWritten{"milk", "one pint"}},
			When:  write("milk", "one pint"), Answer: item{"milk", "one pint"},
		},
	})
}
