package eventstore

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/chirper/chirper/eventstore/internal/aggregate"
	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/machine"
)

// An Entity (aggregate) says how events add up to a state S. Every entity starts as the zero S. A
// snapshot is S as JSON, so its fields must be exported.
type Entity[S any] struct {
	// Events has one value of each type of payload.
	Events []Payload

	// Apply returns the state after an event. It may reuse the state that it is given, and must use
	// no clock, no I/O and nothing global.
	Apply func(S, Payload) S

	// Version must be raised when S or Apply changes. Snapshots of other versions are ignored.
	Version int

	Timers []Timer[S] // what happens when time passes
}

// A Decision (command handler) answers a command from the current state, and lists the events that
// follow from it, if any. It leaves the state as it is, and may run more than once. It refuses with
// [Reject]. Any other error, or a panic, fails that one command and leaves no trace.
type Decision[S, A any] func(S) (answer A, events []Payload, err error)

// A Command addresses a decision.
type Command struct {
	// Key names the entity.
	Key string

	// ID makes a retry safe: for ever after, the entity answers a command with the same ID as it did
	// the first time, and changes nothing. It may be empty.
	ID string

	// Request is what was asked for, as anything that encodes to JSON. Only a hash of it is kept, to
	// tell a retry from another command with the same ID. Leave secrets out: a hash can be guessed at.
	Request any

	// Alias is optional: another ID that the same command may have had, before a change in how IDs are made.
	Alias string
}

// A Result is a committed answer.
type Result[A any] struct {
	Answer A
	Time   time.Time // when it was decided

	// A reader that has come this far has seen all that the answer rests on.
	Log       string
	Partition int
	Offset    int64
}

// Entities are all the entities of one log.
type Entities[S any] struct {
	log     *Log
	entity  Entity[S]
	types   map[string]reflect.Type
	writers []*aggregate.Writer[S]
	readers []*aggregate.Reader[S]
}

// NewEntities starts a writer and a reader for each partition. They stop when the log is closed.
func NewEntities[S any](log *Log, entity Entity[S]) *Entities[S] {
	es := &Entities[S]{log: log, entity: entity, types: map[string]reflect.Type{}}
	for _, payload := range entity.Events {
		es.types[payload.EventType()] = reflect.TypeOf(payload)
	}
	rules := es.rules()
	for _, p := range log.partitions {
		writer, reader := aggregate.NewWriter(p, rules), aggregate.NewReader(p, rules)
		es.writers, es.readers = append(es.writers, writer), append(es.readers, reader)
		log.tasks.Go(func() { writer.Run(log.life) })
		log.tasks.Go(func() { reader.Run(log.life) })
	}
	log.entities.Store(&entityInfo{entity.Events, es.timerQueues(machine.Now), es.history})
	return es
}

// Execute runs a decision on an entity's current state and returns once the outcome is durable. The error
// may be a [*Rejection], [ErrIDReused], [ErrBusy], [ErrTooLarge], [ErrUnavailable] or [ErrOutcomeUnknown].
func Execute[S, A any](ctx context.Context, es *Entities[S], cmd Command, decide Decision[S, A]) (Result[A], error) {
	log, partition := es.log.Name(), es.partitionOf(cmd.Key)
	ctx, span := tracer.Start(ctx, "commit to "+log, trace.WithSpanKind(trace.SpanKindProducer))
	req, err := newRequest(ctx, es, cmd, decide)
	reply := aggregate.Reply{Err: err}
	if err == nil {
		reply = es.writers[partition].Ask(ctx, req)
	}
	span.SetAttributes(attribute.String("log", log), placeAttribute(partition, reply.Offset))
	if endSpan(span, reply.Err); reply.Err != nil {
		return Result[A]{}, reply.Err
	}
	result := Result[A]{Time: reply.Time, Log: log, Partition: partition, Offset: reply.Offset}
	if reply.Rejection != nil {
		return result, (*Rejection)(reply.Rejection)
	}
	err = json.Unmarshal(reply.Answer, &result.Answer)
	return result, err
}

// Read returns something of an entity's state, as of every command that was answered before the call,
// by any process. It writes nothing, and waits for no commit. The view must copy what it returns.
func Read[S, V any](ctx context.Context, es *Entities[S], key string, view func(S) V) (V, error) {
	if err := checkKey(key); err != nil {
		return *new(V), err
	}
	reply := es.readers[es.partitionOf(key)].Ask(ctx, &aggregate.Request[S]{Key: key, View: func(state S) any { return view(state) }})
	value, _ := reply.Value.(V)
	return value, reply.Err
}

func (es *Entities[S]) partitionOf(key string) int { return PartitionOf(key, len(es.writers)) }

func checkKey(key string) error {
	if !storage.ValidKey(key) {
		return fmt.Errorf("an entity's key must be short UTF-8 text, unlike %.80q", key)
	}
	return nil
}

func newRequest[S, A any](ctx context.Context, es *Entities[S], cmd Command, decide Decision[S, A]) (*aggregate.Request[S], error) {
	if !storage.ValidKey(cmd.Key + " " + cmd.ID) {
		return nil, fmt.Errorf("a command's key and id must be short UTF-8 text, unlike %.80q and %.80q", cmd.Key, cmd.ID)
	}
	req := &aggregate.Request[S]{
		Key: cmd.Key, ID: cmd.ID, Alias: cmd.Alias, Trace: traceOf(ctx),
		Decide: func(state S) (journal.Record, error) { return es.encode(decide(state)) },
	}
	if cmd.ID == "" {
		return req, nil
	}
	asked, err := json.Marshal(cmd.Request)
	hash := sha256.Sum256(asked)
	req.Fingerprint = base64.RawURLEncoding.EncodeToString(hash[:12])
	return req, err
}
