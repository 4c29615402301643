package telemetry

import (
	"slices"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

// A Span is one step of a trace.
type Span struct {
	Trace      trace.TraceID     `json:"-"`
	ID         string            `json:"id"`
	Parent     string            `json:"parent"`
	Name       string            `json:"name"`
	Kind       string            `json:"kind"`
	Service    string            `json:"service"`
	Instance   int               `json:"instance"`
	Start      time.Time         `json:"start"`
	Millis     float64           `json:"millis"`
	Error      string            `json:"error,omitempty"`
	Attributes map[string]string `json:"attributes"`
}

// The process remembers its latest spans, so that following a request needs no collector. Reads have a
// memory of their own, or they would crowd out the writes.
var reads, others = ring{size: 1024}, ring{size: 8192}

type ring struct {
	mu    sync.Mutex
	size  int
	next  int
	spans []remembered
}

// A remembered span keeps its attributes as they come, since most are never looked at.
type remembered struct {
	Span
	attributes []attribute.KeyValue
}

// Remember keeps a span that has ended, in place of the oldest.
func Remember(span Span, attributes []attribute.KeyValue) {
	r := &others
	if strings.HasPrefix(span.Name, "GET") {
		r = &reads
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.spans) < r.size {
		r.spans = append(r.spans, remembered{})
	}
	r.spans[r.next], r.next = remembered{span, attributes}, (r.next+1)%r.size
}

// SpansOf returns what the process remembers of a trace.
func SpansOf(id trace.TraceID) []Span { return slices.Concat(reads.of(id), others.of(id)) }

func (r *ring) of(id trace.TraceID) (spans []Span) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.spans {
		if s.Trace == id {
			s.Attributes = map[string]string{}
			for _, a := range s.attributes {
				s.Attributes[string(a.Key)] = a.Value.String()
			}
			spans = append(spans, s.Span)
		}
	}
	return spans
}
