// Package storetest is the suite that every [eventstore.Store] passes.
package storetest

import (
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// Run tests a store. Each call of open must return a new connection to the same database, which is
// empty at first, and must be safe to make from several goroutines.
func Run(t *testing.T, open func() (eventstore.Store, error)) {
	t.Run("ManyProcessesStartOnAnEmptyDatabase", func(t *testing.T) { testStartTogether(t, open) })

	store, err := open()
	check(t, err)
	defer store.Close()
	check(t, store.CreateTable(t.Context(), table))
	for _, test := range []struct {
		name string
		run  func(*testing.T, eventstore.Store)
	}{
		{"ASlotIsFilledOnce", testSlotIsFilledOnce},
		{"ASlotIsReplacedOnlyIfUnchanged", testReplace},
		{"CommitsComeInOrder", testCommitsInOrder},
		{"ResumeFromEveryOffset", testResumeFromEveryOffset},
		{"TheHighestVersionWins", testHighestVersionWins},
		{"Scan", testScan},
		{"ScanManyKeys", testScanManyKeys},
		{"ManyAndLargeRows", testManyRows},
		{"KeysAreOnlyText", testKeysAreText},
		{"ABatchSpansTables", testBatch},
		{"GenerationsAreApart", testGenerations},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, store) })
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
