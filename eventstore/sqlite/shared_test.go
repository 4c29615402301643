package sqlite

import (
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
)

func TestScrubsThatAreAskedForDuringOneShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, err := Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer store.Close()
		writer, err := store.write.Conn(t.Context()) // No scrub can end without it.
		if err != nil {
			t.Fatal(err)
		}
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() {
				if err := store.Scrub(t.Context()); err != nil {
					t.Error(err)
				}
			})
			synctest.Wait()
		}
		_ = writer.Close()
		if callers.Wait(); store.scrubs.begun.Load() != 2 {
			t.Errorf("20 callers caused %d scrubs", store.scrubs.begun.Load())
		}
	})
}
