package eventstore_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// A recording is a source that delivers some batches, and then goes away.
type recording struct {
	eventstore.Source
	batches [][]eventstore.Event
}

func (r recording) Follow(_ context.Context, _ eventstore.Cursor, receive func([]eventstore.Event) error) error {
	for _, batch := range r.batches {
		if err := receive(batch); err != nil {
			return err
		}
	}
	return eventstore.ErrUnavailable
}

func TestFollowToEndsOnceEveryPartitionHasArrived(t *testing.T) {
	type offsets = eventstore.Offsets
	source := recording{batches: [][]eventstore.Event{
		{{Partition: 0, Offset: 1}, {Partition: 0, Offset: 2}},
		{{Partition: 0, Offset: 1}}, // a repeat
		{{Partition: 1, Offset: 1}},
		{{Partition: 1, Offset: 2}},
	}}
	for name, c := range map[string]struct {
		from, to     offsets
		refusal, err error
		batches      int
	}{
		"an empty log":          {to: offsets{0: 0}},
		"there already":         {from: offsets{0: 2}, to: offsets{0: 2}},
		"two partitions":        {to: offsets{0: 2, 1: 1}, batches: 3},
		"the source goes first": {to: offsets{1: 3}, batches: 4, err: eventstore.ErrUnavailable},
		"the last batch fails":  {to: offsets{0: 2}, refusal: errors.ErrUnsupported, batches: 1, err: errors.ErrUnsupported},
	} {
		batches := 0
		err := eventstore.FollowTo(t.Context(), source, eventstore.Cursor{Offsets: c.from}, c.to, func([]eventstore.Event) error {
			batches++
			return c.refusal
		})
		if batches != c.batches || !errors.Is(err, c.err) {
			t.Errorf("%s: %d batches and %v, want %d and %v", name, batches, err, c.batches, c.err)
		}
	}
}

func TestAVerdictNamesTenProblemsAndCountsTheRest(t *testing.T) {
	var problems eventstore.Problems
	if verdict := problems.Verdict("rows", 3, nil); !verdict.OK || verdict.Rows != 3 {
		t.Errorf("with no problem, the verdict is %+v", verdict)
	}
	for i := range 12 {
		problems.Addf("row %d", i)
	}
	if verdict := problems.Verdict("rows", 12, nil); verdict.OK || len(verdict.Problems) != 11 || verdict.Problems[10] != "and 2 more" {
		t.Errorf("the verdict is %+v", verdict)
	}
	if verdict := problems.Verdict("rows", 12, errors.New("cut short")); verdict.OK || !slices.Equal(verdict.Problems, []string{"cut short"}) {
		t.Errorf("after an error, the verdict is %+v", verdict)
	}
}
