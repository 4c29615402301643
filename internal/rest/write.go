package rest

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
)

// KeyHeader makes a write safe to repeat. The gateway adds one to each write that has none.
const KeyHeader = "Idempotency-Key"

const afterTimeout = time.Second

var (
	validKey    = regexp.MustCompile(`^[ -~]{1,255}$`)
	validOffset = regexp.MustCompile(`^([\w-]+) *: *(\d{1,4}) *: *(\d{1,18})$`)
)

// A Write is a command as a route sees it.
type Write struct {
	Actor   string // whose Idempotency-Key it is
	Entity  string
	Request []any // what is asked for, in clean form and without secrets
}

// Execute runs a decision once for the request's Idempotency-Key, and tells the client its offset.
func Execute[S, A any](w http.ResponseWriter, r *http.Request, entities *eventstore.Entities[S], write Write, decide eventstore.Decision[S, A]) (eventstore.Result[A], error) {
	cmd := eventstore.Command{Key: write.Entity, Request: write.Request}
	if key := r.Header.Get(KeyHeader); validKey.MatchString(key) {
		cmd.ID = write.Actor + ":" + key
	} else if key != "" {
		return eventstore.Result[A]{}, problem.New(problem.Invalid, "an Idempotency-Key is 1 to 255 printable ASCII characters")
	}
	result, err := eventstore.Execute(r.Context(), entities, cmd, decide)
	if err == nil {
		w.Header().Set("Chirper-Offset", Offset(result.Log, result.Partition, result.Offset))
	}
	return result, err
}

// Offset returns a place in a log in the form that Chirper-After takes.
func Offset(log string, partition int, offset int64) string {
	return fmt.Sprintf("%s:%d:%d", log, partition, offset)
}

// An Awaiter is a read model that can be waited for, such as an [eventstore.Consumer].
type Awaiter interface {
	Source() eventstore.Source
	Await(context.Context, eventstore.Offsets) error
}

// After is middleware for a route that reads these consumers' tables. It holds the request until they
// have passed the offsets in its Chirper-After header, or else marks the answer as stale.
func After(consumers ...Awaiter) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return Handle(func(w http.ResponseWriter, r *http.Request) error {
			wanted, err := parseAfter(strings.Join(r.Header.Values("Chirper-After"), ","))
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(r.Context(), afterTimeout)
			defer cancel()
			for _, c := range consumers {
				if c.Await(ctx, wanted[c.Source().Name()]) != nil {
					w.Header().Set("Chirper-Stale", "true")
					break
				}
			}
			next.ServeHTTP(w, r)
			return nil
		})
	}
}

func parseAfter(header string) (map[string]eventstore.Offsets, error) {
	logs := map[string]eventstore.Offsets{}
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		parts := validOffset.FindStringSubmatch(item)
		if parts == nil {
			return nil, problem.New(problem.Invalid, "Chirper-After: %.60q is not LOG:PARTITION:OFFSET", item)
		}
		log := parts[1]
		partition, _ := strconv.Atoi(parts[2])
		offset, _ := strconv.ParseInt(parts[3], 10, 64)
		if logs[log] == nil {
			logs[log] = eventstore.Offsets{}
		}
		logs[log][partition] = max(logs[log][partition], offset)
	}
	return logs, nil
}
