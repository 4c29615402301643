package kit

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
)

const afterTimeout = time.Second

var validOffset = regexp.MustCompile(`^([\w-]+) *: *(\d{1,4}) *: *(\d{1,18})$`)

// MarkStale tells the client that the response may lack recent writes.
func MarkStale(w http.ResponseWriter) { w.Header().Set("Chirper-Stale", "true") }

// An Awaiter is a read model that can be waited for, such as an [eventstore.Consumer].
type Awaiter interface {
	Source() eventstore.Source
	Await(context.Context, eventstore.Offsets) error
}

// After is middleware for a route that reads these consumers' tables. It holds the request until they
// have passed the offsets in its Chirper-After header. After a second it goes on, with [MarkStale].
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
					MarkStale(w)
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
			return nil, Invalid.Errorf("Chirper-After: %.60q is not LOG:PARTITION:OFFSET", item)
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
