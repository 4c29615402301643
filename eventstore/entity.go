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
)

// An Entity says how events add up to a state S. Every entity starts as the zero S. A snapshot is S
// as JSON, so its fields must be exported.
type Entity[S any] struct {
	// Events has one value of each type of payload.
	Events []Payload

	// Apply returns the state after an event. It may reuse the state that it is given, and must use
	// no clock, no I/O and nothing global.
	Apply func(S, Payload) S

	// Version must be raised when S or Apply changes. Snapshots of other versions are ignored.
	Version int
}

// A Decision answers a command from the current state, and lists the events that follow from it, if
// any. It leaves the state as it is, and may run more than once. It refuses with [Reject]; any other
// error reaches the caller and leaves no trace.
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
	writers []*writer[S]
}

// NewEntities starts a writer for each partition. They stop when the log is closed.
func NewEntities[S any](log *Log, entity Entity[S]) *Entities[S] {
	es := &Entities[S]{log: log, entity: entity, types: map[string]reflect.Type{}}
	for _, payload := range entity.Events {
		es.types[payload.EventType()] = reflect.TypeOf(payload)
	}
	for _, ix := range log.indexes {
		w := newWriter(es, ix)
		es.writers = append(es.writers, w)
		log.tasks.Go(func() { w.run(log.life) })
	}
	log.history.Store(new(es.history))
	return es
}

// Execute runs a decision on an entity's current state and returns once the outcome is durable. The
// error may be a [*Rejection], [ErrIDReused], [ErrBusy], [ErrUnavailable] or [ErrOutcomeUnknown].
func Execute[S, A any](ctx context.Context, es *Entities[S], cmd Command, decide Decision[S, A]) (Result[A], error) {
	w := es.writerOf(cmd.Key)
	ctx, span := tracer.Start(ctx, "commit to "+w.log, trace.WithSpanKind(trace.SpanKindProducer))
	req, err := newCommand(ctx, cmd, decide)
	reply := reply{err: err}
	if err == nil {
		reply = w.ask(ctx, req)
	}
	span.SetAttributes(attribute.String("log", w.log), place(w.number, reply.Offset))
	if endSpan(span, reply.err); reply.err != nil {
		return Result[A]{}, reply.err
	}
	result := Result[A]{Time: reply.Time, Log: w.log, Partition: w.number, Offset: reply.Offset}
	if reply.Rejection != nil {
		return result, reply.Rejection
	}
	err = json.Unmarshal(reply.Answer, &result.Answer)
	return result, err
}

// Tell is Execute for a consumer's handler. It does not wait for the answer, so that many commands
// share a commit, but the consumer's offset does not move until the command is durable. Give the
// command an ID that comes from the event, and a repeated delivery repeats nothing.
func Tell[S, A any](ctx context.Context, b *Batch, es *Entities[S], cmd Command, decide Decision[S, A]) error {
	if b.dry {
		return nil
	}
	req, err := newCommand(ctx, cmd, decide)
	if err != nil {
		return err
	}
	w := es.writerOf(cmd.Key)
	select {
	case w.queue <- req: // A full queue slows the consumer down; nothing is dropped.
		cause := b.Event
		b.told = append(b.told, func() error {
			if err := w.await(ctx, req).err; err != nil {
				return &eventError{cause, err}
			}
			return nil
		})
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Read returns something of an entity's state, as of every command that was answered before the
// call, by any process. It writes nothing. The view must copy what it returns.
func Read[S, V any](ctx context.Context, es *Entities[S], key string, view func(S) V) (V, error) {
	if !storable(key) {
		return *new(V), fmt.Errorf("an entity's key must be short UTF-8 text, unlike %.80q", key)
	}
	reply := es.writerOf(key).ask(ctx, &request[S]{
		Command: Command{Key: key},
		view:    func(state S) any { return view(state) },
		replies: make(chan reply, 1),
	})
	value, _ := reply.value.(V)
	return value, reply.err
}

func (es *Entities[S]) writerOf(key string) *writer[S] {
	return es.writers[PartitionOf(key, len(es.writers))]
}

func newCommand[S, A any](ctx context.Context, cmd Command, decide Decision[S, A]) (*request[S], error) {
	req := &request[S]{
		Command: cmd,
		trace:   traceOf(ctx),
		decide:  func(state S) (any, []Payload, error) { return decide(state) },
		replies: make(chan reply, 1),
	}
	if !storable(cmd.Key + " " + cmd.ID) {
		return nil, fmt.Errorf("a command's key and id must be short UTF-8 text, unlike %.80q and %.80q", cmd.Key, cmd.ID)
	}
	if cmd.ID == "" {
		return req, nil
	}
	asked, err := json.Marshal(cmd.Request)
	hash := sha256.Sum256(asked)
	req.fingerprint = base64.RawURLEncoding.EncodeToString(hash[:12])
	return req, err
}
