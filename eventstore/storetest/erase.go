package storetest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// testReplace is for an [eventstore.ErasingStore]. Any other passes.
func testReplace(t *testing.T, plain eventstore.Store) {
	store, can := plain.(eventstore.ErasingStore)
	if !can {
		return
	}
	ctx, slot := t.Context(), eventstore.Slot{Log: "replaced", Number: 1}
	if _, err := store.Replace(ctx, slot, []byte(`"old"`), []byte(`"new"`)); err == nil {
		t.Error("an empty slot was replaced")
	}
	_, err := store.Append(ctx, slot, []byte(`"old"`))
	check(t, err)

	held := make([][]byte, 4)
	var racers sync.WaitGroup
	for i := range held {
		racers.Go(func() {
			var err error
			for try := 0; try < 10 && held[i] == nil; try++ { // A race may end in a timeout.
				held[i], err = store.Replace(ctx, slot, []byte(`"old"`), fmt.Appendf(nil, `"é%d"`, i))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	check(t, store.Scrub(ctx))

	again, err := store.Append(ctx, slot, []byte(`"old"`))
	check(t, err)
	page, err := store.Commits(ctx, slot, 2)
	check(t, err)
	if len(page) != 1 || string(page[0].Data) == `"old"` {
		t.Fatalf("after Replace the log has %+v", page)
	}
	for _, got := range append([][]byte{again}, held...) {
		if string(got) != string(page[0].Data) {
			t.Errorf("a caller was told that the slot holds %s, and it holds %s", got, page[0].Data)
		}
	}
}
