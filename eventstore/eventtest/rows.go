package eventtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

const maxRows = 1 << 20

// Rows checks that a key of a table has these rows and no others. They are given by sort key, which is ""
// in a table with one row a key, and compared as JSON.
func Rows[V any](t testing.TB, table *eventstore.Table[V], key string, want map[string]V) {
	t.Helper()
	entries, err := table.Scan(t.Context(), key, eventstore.Range{Limit: maxRows})
	if err != nil {
		t.Fatalf("read the rows of %q: %v", key, err)
	}
	var wrong []string
	missing := maps.Clone(want)
	for _, entry := range entries {
		if value, wanted := want[entry.Sort]; !wanted {
			wrong = append(wrong, fmt.Sprintf("%q is %s; want no such row", entry.Sort, show(entry.Value)))
		} else if show(entry.Value) != show(value) {
			wrong = append(wrong, fmt.Sprintf("%q is %s; want %s", entry.Sort, show(entry.Value), show(value)))
		}
		delete(missing, entry.Sort)
	}
	for sort, value := range missing {
		wrong = append(wrong, fmt.Sprintf("%q is missing; want %s", sort, show(value)))
	}
	if slices.Sort(wrong); len(wrong) > 0 {
		t.Errorf("wrong rows under the key %q:\n%s", key, strings.Join(wrong, "\n"))
	}
}
