package kit

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
)

const afterTimeout = time.Second

var validOffset = regexp.MustCompile(`^([\w-]+) *: *(\d{1,4}) *: *(\d{1,18})$`)

// MarkStale tells the client that the response may lack recent writes.
func MarkStale(w http.ResponseWriter) { w.Header().Set("Chirper-Stale", "true") }

// An Awaiter is a read model that can be waited for, such as an [eventstore.Consumer].
type Awaiter interface {
	Source() eventstore.Source
	Await(context.Context, eventstore.Offsets) error

	// Heads returns where the source ends now. After it, Await counts no event that the source has lost.
	Heads(context.Context) (eventstore.Cursor, error)
}

// After is middleware for a route that reads these consumers' tables. It holds the request until they
// have passed the offsets in its Chirper-After header. After a second it goes on, with [MarkStale].
//
// The value "head" stands for all that the logs have now. Beside it, an offset that its log doesn't
// have is a 409: that write was lost in a restore.
func After(consumers ...Awaiter) func(http.Handler) http.Handler {
	shared := shareHeads(consumers)
	return func(next http.Handler) http.Handler {
		return Handle(func(w http.ResponseWriter, r *http.Request) error {
			wanted, head, err := parseAfter(strings.Join(r.Header.Values("Chirper-After"), ","))
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(r.Context(), afterTimeout)
			defer cancel()
			if head {
				if wanted, err = headsOf(ctx, shared, wanted); errors.Is(err, eventstore.ErrOffsetAhead) {
					return problem.New(problem.OffsetAhead, "Chirper-After: %v", err)
				}
			}
			for _, c := range consumers { // One service that is down must not cost the client its writes to the others.
				err = cmp.Or(err, c.Await(ctx, wanted[c.Source().Name()]))
			}
			if err != nil {
				MarkStale(w)
			}
			next.ServeHTTP(w, r)
			return nil
		})
	}
}

func parseAfter(header string) (logs map[string]eventstore.Offsets, head bool, _ error) {
	logs = map[string]eventstore.Offsets{}
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		if item = strings.TrimSpace(item); item == "" || item == "head" {
			head = head || item == "head"
			continue
		}
		parts := validOffset.FindStringSubmatch(item)
		if parts == nil {
			return nil, false, Invalid.Errorf("Chirper-After: %.60q is not LOG:PARTITION:OFFSET", item)
		}
		log := parts[1]
		partition, _ := strconv.Atoi(parts[2])
		offset, _ := strconv.ParseInt(parts[3], 10, 64)
		if logs[log] == nil {
			logs[log] = eventstore.Offsets{}
		}
		logs[log][partition] = max(logs[log][partition], offset)
	}
	return logs, head, nil
}
