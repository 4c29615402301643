package eventstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// readerFor returns the reader that a stream's query asks for.
func (l *Log) readerFor(ctx context.Context, query url.Values) (*reader, error) {
	batches, err := strconv.ParseBool(cmp.Or(strings.ToLower(strings.TrimSpace(query.Get("batches"))), "false"))
	if err != nil {
		return nil, badQuery(fmt.Sprintf("batches: %.100q is neither true nor false", query.Get("batches")))
	}
	r, err := l.readerAt(ctx, query)
	if err == nil {
		r.batches = batches
	}
	return r, err
}

func (l *Log) readerAt(ctx context.Context, query url.Values) (*reader, error) {
	from := Cursor{Epoch: strings.ToLower(strings.TrimSpace(query.Get("epoch")))}
	for name := range strings.FieldsFuncSeq(query.Get("partitions"), func(r rune) bool { return r == ',' || r == ' ' }) {
		partition, err := strconv.Atoi(name)
		if err != nil || partition < 0 || partition >= l.Partitions() {
			return nil, badQuery(fmt.Sprintf("partitions: log %s has 0 to %d, not %q", l.Name(), l.Partitions()-1, name))
		}
		from.Only = append(from.Only, partition)
	}
	// Asking the store makes "head" and "caught-up" cover what other instances have acknowledged.
	ctx, cancel := context.WithTimeout(ctx, storage.Timeout)
	defer cancel()
	heads, err := l.Heads(ctx)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(strings.TrimSpace(query.Get("after")), "head") {
		from.Offsets = heads.Offsets
		return l.newReader(ctx, from, nil)
	}
	if from.Offsets, err = ParseOffsets(query.Get("after")); err != nil {
		return nil, badQuery("after: " + err.Error())
	}
	last, err := parseIDs(query.Get("last"), from.Offsets)
	if err != nil {
		return nil, badQuery("last: " + err.Error())
	}
	return l.newReader(ctx, from, last)
}

// formatIDs writes a stream's parameter "last", such as "0:ID,3:ID".
func formatIDs(ids map[int]string) string {
	var pairs []string
	for _, partition := range slices.Sorted(maps.Keys(ids)) {
		pairs = append(pairs, strconv.Itoa(partition)+":"+ids[partition])
	}
	return strings.Join(pairs, ",")
}

func parseIDs(list string, after Offsets) (map[int]string, error) {
	ids := map[int]string{}
	for pair := range strings.SplitSeq(strings.ToLower(list), ",") {
		left, id, found := strings.Cut(pair, ":")
		partition, err := strconv.Atoi(strings.TrimSpace(left))
		switch id = strings.TrimSpace(id); {
		case strings.TrimSpace(pair) == "":
		case err != nil || !found:
			return nil, fmt.Errorf("%.100q is not PARTITION:ID", pair)
		case ids[partition] != "":
			return nil, fmt.Errorf("partition %d has two ids", partition)
		case id != "" && after[partition] == 0:
			return nil, fmt.Errorf("partition %d has an id, and no offset in after", partition)
		case id != "":
			ids[partition] = id
		}
	}
	return ids, nil
}
