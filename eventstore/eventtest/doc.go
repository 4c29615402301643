// Package eventtest tests event-sourced code without a database.
//
// # Decisions
//
// [Decisions] checks cases of the form: given these events, when this is decided, then these events follow.
//
//	eventtest.Decisions(t, boat, eventtest.Cases[seats, int]{
//		"a free seat": {When: book("wren"), Then: eventtest.Events{Booked{"wren"}}, Answer: 1},
//		"a full boat": {Given: eventtest.Events{Booked{"wren"}, Booked{"finch"}}, When: book("robin"), Refused: "full"},
//	})
//
// # Timers
//
// [Timers] checks cases of the form: given these events, when time passes, then these events follow.
//
//	eventtest.Timers(t, poll, eventtest.TimerCases{
//		"not before": {Given: eventtest.Events{Opened{Until: noon}}, When: noon.Add(-time.Second)},
//		"it closes":  {Given: eventtest.Events{Opened{Until: noon}}, When: noon, Then: eventtest.Events{Closed{}}},
//	})
//
// # Projections and reactors
//
// A [Log] gives events to consumers, each event twice, and [Rows] checks what they wrote.
//
//	log := eventtest.NewLog(t, "boats")
//	consumer, trips := newTrips(memory.New(), log)
//	log.Run(consumer)
//	log.Given("dinghy", Booked{"wren"})
//	eventtest.Rows(t, trips, "wren", map[string]bool{"dinghy": true})
//
// # Old events
//
// [Samples] checks that events which earlier versions stored still load.
//
//	boats := eventtest.Samples(t, config, boat, "testdata/events.jsonl")
package eventtest
