package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestExportDoesNotGuessBetweenTwoStores(t *testing.T) {
	testenv.Slow(t)
	wantFailure(t, systemtest.Command("export", "--data", t.TempDir()), "nothing to export")

	system := systemtest.Start(t, "--no-seed")
	signUp(t, system.URL, "auk")
	if err := system.Stop(); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(system.Data, "unrelated.db"), "no store")
	if err := os.Mkdir(filepath.Join(system.Data, "cassandra"), 0o700); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, system.Command("export"), "two stores", "--store")
	if file := system.MustRun(t, "export", "--store", "sqlite"); !strings.Contains(file, `"auk"`) {
		t.Errorf("the export is\n%s", file)
	}
}
