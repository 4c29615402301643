// Package eventstore is event sourcing on Cassandra or SQLite: a gapless log, aggregates that write to it,
// and projections, reactors and streams that read from it. It also has timers and erasure, and knows
// nothing of Chirper.
//
// Commands and queries take separate paths (CQRS), and data flows one way:
//
//	Execute → Decision → Log → subscription ┬ projection → Table → change feed → caches, sockets
//	                                        └ reactor → Tell → …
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
// # Entities (aggregates)
//
// An [Entity] is a state and a function that applies an event to it. A [Decision], or command handler,
// looks at the state and returns an answer and new events. Neither does I/O, so they are tested without
// a store. [Execute] runs a decision and answers once its commit has won a slot.
//
// Winning the slot proves that nobody else wrote in between, so the decision saw the current state. A
// writer that loses reads what it missed and decides again. This is optimistic concurrency: any number
// of processes may write to one log, with no lock, lease or leader.
//
// A write that fails may still have happened. So a [Command] has an id, which is committed together
// with its answer as an idempotency record, even if that is a [Rejection] or "nothing to do". Send the
// command again, to any process and at any time, and it gets the first answer and changes nothing.
//
// Loading an entity reads a snapshot, then an index of its later commands, then the end of the log. The
// first two are only copies. The partition's writer encodes a snapshot between two commits; it is stored
// in the background, as the index is.
//
// # Timers
//
// A [Timer] says from an entity's state when something is due. The partition's owner then runs it as a
// command whose id comes from that time, so it takes effect once, whichever processes die.
//
// # Projections
//
// A projection ([NewProjection]) hands each event of a [Source] to handlers that write to a [Table], and
// then stores its offset. If it dies in between, it gets those events again. That is harmless, because a
// row's version is the offset of the event that wrote it, and only a higher version replaces a row.
// At-least-once delivery and idempotent writes add up to exactly-once results, with no transaction.
//
// Three rules follow. Handlers must be pure. Each row must be written from one partition of one log, since
// other offsets can't be compared; a [Counter] is for sums that all partitions feed. And events should carry
// totals ("7 likes") rather than steps ("one more"); where they don't, there is [Table.Update].
//
// Once rows can be read, the projection's change feed tells those who [Consumer.Listen], such as sockets
// and [Table.Cached]. A new [Consumer.Version] or a new table rebuilds the projection while the old rows
// serve. [Consumer.Verify] checks the tables against a fresh fold of the log.
//
// # Reactors
//
// A reactor ([NewReactor]) has side effects in place of tables. Most often it sends commands, with [Tell].
// A saga needs nothing more: it is an entity with timers, to which reactors bring other logs' events.
//
// Projections and reactors are both a [Consumer], and those of one process share one subscription to each
// Source. An operator can [Consumer.Pause] one, [Consumer.Skip] an event that it fails on, or [Consumer.Rebuild] it.
//
// # Streams
//
// A Log is an [net/http.Handler] that streams itself over a WebSocket from any offsets, and a [Remote]
// is the other end. Both are a Source, so a consumer doesn't care whose log it reads. The server keeps
// nothing about its readers: each stores its own [Cursor], and one that was away gets what it missed.
//
// # Erasure
//
// The one change that a log allows is to forget. An event declares its [Personal] fields, and an [Erasure]
// empties them in all earlier events of its entity, in place. Offsets, ids and types stay, so no reader
// has to start again. [AwaitErasure] tells when the store has no copy left.
//
// # Reading the source
//
// Start with store.go, which is all that a database must do. The write side is entity.go, and behind it
// internal/aggregate/writer.go. The read side is consumer.go, worker.go and changes.go.
package eventstore
