// Package eventstore keeps events in a gapless log, and builds entities, read models and resumable
// streams on it. It runs on Cassandra or SQLite, and knows nothing of Chirper.
//
// The path of a write goes one way:
//
//	Execute → Decision → commit in the Log → stream → Consumer → Table → query
//
// # The log
//
// A journal that orders events by time has a flaw: a slow write can land behind a reader, so readers
// must stay some seconds in the past. Here no clock is a cursor. Each partition of a [Log] is a row of
// numbered slots, and a writer fills the next one with "insert if empty". Slot 8 can't be filled
// before slot 7, so what a reader has passed is final, and it can be told of a commit at once.
//
// A conditional insert is slow on Cassandra, as it takes a round of Paxos. So one insert carries a
// whole commit: every command that queued up while the last one was in flight. Under load, commits
// grow and their number doesn't. Slots count commits; offsets count events, 1, 2, 3, … in each partition.
//
// # Entities
//
// An [Entity] is a state and a function that applies an event to it. A [Decision] looks at the state
// and returns an answer and new events. Neither does I/O, so they are tested without a store. [Execute]
// runs a decision and answers once its commit has won a slot.
//
// Winning the slot proves that nobody else wrote in between, so the decision saw the current state. A
// writer that loses reads what it missed and decides again. Any number of processes may therefore
// write to one log, with no lock, lease or leader.
//
// A write that fails may still have happened. So a [Command] has an id, which is committed together
// with its answer, even if that is a [Rejection] or "nothing to do". Send the command again, to any
// process and at any time, and it gets the first answer and changes nothing.
//
// Loading an entity reads a snapshot, then an index of its later commands, then the end of the log.
// The first two are only copies, made in the background.
//
// # Consumers and tables
//
// A [Consumer] reads a [Source], hands each event to handlers that write to a [Table], and then stores
// its offset. If it dies in between, it gets those events again. That is harmless, because a row's
// version is the offset of the event that wrote it and only a higher version replaces a row.
// At-least-once delivery and idempotent writes add up to exactly-once results, with no transaction.
//
// Two rules follow. Each row must be written from one partition of one log, since other offsets can't
// be compared. And events should carry totals ("7 likes") rather than steps ("one more"); where they
// don't, there is [Table.Update]. [Consumer.Verify] checks the tables against a fresh fold of the log.
//
// [Table.Cached] keeps what is read often in memory, and forgets a key when any process writes to it.
//
// An operator can [Consumer.Pause] one, [Consumer.Skip] an event that it fails on, or [Consumer.Rebuild]
// its tables while the old ones serve.
//
// # Streams
//
// A Log is an [net/http.Handler] that streams itself over a WebSocket from any offsets, and a [Remote]
// is the other end. Both are a Source, so a consumer doesn't care whose log it reads. The server keeps
// nothing about its readers: each stores its own [Cursor], and one that was away gets what it missed.
//
// # Reading the source
//
// Start with store.go (what a database must do) and commit.go (what is stored). Then entity.go and
// writer.go for the write path, reader.go for the read path, and consumer.go and lane.go.
package eventstore
