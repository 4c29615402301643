package blob_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/blobtest"
	"github.com/chirper/chirper/kit/blob"
)

// The same test runs on a real S3 server in e2e/pictures.
func TestAFolder(t *testing.T) { blobtest.Test(t, filepath.Join(t.TempDir(), "not yet made")) }

func TestDeleteFolderTakesWhatACrashLeft(t *testing.T) {
	dir := t.TempDir()
	store, _ := blob.Open(dir)
	if err := store.Put(t.Context(), "a/b", nil); err != nil {
		t.Fatal(err)
	}
	_ = os.WriteFile(filepath.Join(dir, "a", "c.X.unfinished"), []byte("half"), 0o600)
	err := store.DeleteFolder(t.Context(), "a")
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Error(left, err)
	}
}

// Open connects to nothing.
func TestABadLocationIsExplainedAndShowsNoSecret(t *testing.T) {
	for location, want := range map[string]string{
		" ":                                  "name a folder",
		"gs://bucket":                        "not supported",
		"s3://key:hush@bucket/some":          "needs an endpoint",
		"s3://key:hush%@bucket":              "malformed",
		"s3://B?endpoint=http://127.0.0.1:1": "Bucket name",
		"s3://bucket?endpoint=http://127.0.0.1:1/path":  "no path",
		"s3://bucket?endpoint=http://127.0.0.1:1&ssl=1": "ssl",
	} {
		if _, err := blob.Open(location); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: %v", location, err)
		}
	}
	if store, err := blob.Open(" S3://key:hush@bucket/some/?endpoint=127.0.0.1:1\n"); err != nil || store.String() != "s3://bucket/some/ at https://127.0.0.1:1" {
		t.Error(store, err)
	}
}

func TestASealedBlobOpensOnlyUnchangedWithItsKeyAndName(t *testing.T) {
	key, plain := blob.NewKey(), []byte("a picture")
	sealed, _ := blob.Seal(key, "a", plain)
	if opened, err := blob.Unseal(key, "a", sealed); err != nil || !bytes.Equal(opened, plain) {
		t.Fatal(opened, err)
	}
	refused := func(what string, key []byte, name string, sealed []byte) {
		if _, err := blob.Unseal(key, name, sealed); err == nil {
			t.Errorf("it opens with %s", what)
		}
	}
	refused("another key", blob.NewKey(), "a", sealed)
	refused("a redacted key", nil, "a", sealed)
	refused("another name", key, "b", sealed)
	refused("a byte missing", key, "a", sealed[:len(sealed)-1])
}
