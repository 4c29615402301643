// Package blobtest is the test that every kind of blob store passes.
package blobtest

import (
	"bytes"
	"errors"
	"testing"

	"github.com/chirper/chirper/kit/blob"
)

// Test takes the location of an empty store.
func Test(t *testing.T, location string) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := blob.Open(location)
	check(err)
	want := func(name string, data []byte) {
		t.Helper()
		got, err := store.Get(ctx, name)
		if data == nil && !errors.Is(err, blob.ErrNotFound) || data != nil && (err != nil || !bytes.Equal(got, data)) {
			t.Errorf("%s has %d bytes (%v); want %d", name, len(got), err, len(data))
		}
	}
	want("wren/1/full", nil)
	check(store.DeleteFolder(ctx, "wren/1"))

	small, large := []byte("small"), bytes.Repeat([]byte{0, 1, 2}, 6<<20)
	for _, name := range []string{"wren/1/full", "wren/1/thumbnail", "wren/10/full", "wren2/1/full", "~polls/1/full"} {
		check(store.Put(ctx, name, small))
		want(name, small)
	}
	check(store.Put(ctx, "wren/1/full", large))
	want("wren/1/full", large)

	check(store.DeleteFolder(ctx, "wren/1"))
	want("wren/1/full", nil)
	want("wren/1/thumbnail", nil)
	want("wren/10/full", small)
	check(store.DeleteFolder(ctx, "wren"))
	want("wren/10/full", nil)

	for _, name := range []string{"", ".", "..", "../x", "/x", "wren/../wren2", "x//y"} {
		if store.Put(ctx, name, small) == nil || store.DeleteFolder(ctx, name) == nil {
			t.Errorf("the name %q was taken", name)
		}
	}
	want("wren2/1/full", small)
}
