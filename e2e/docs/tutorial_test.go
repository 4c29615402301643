package docs_test

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/scaffold"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A block of the tutorial names its file after its language. Go is a new file, and a diff changes one.
var fileBlock = regexp.MustCompile("(?s)```(go|diff) (\\S+)\n(.*?)```")

// The test makes a new service, edits it as the tutorial says, and runs the tests that it then has.
func TestTheTutorialsServicePassesItsTests(t *testing.T) {
	testenv.Slow(t)
	source, err := scaffold.FindCheckout(checkout)
	service := scaffold.Service{Name: "notes", Dir: t.TempDir(), Module: "example.com/notes", Checkout: source}
	if err == nil {
		err = service.Write()
	}
	if err != nil {
		t.Fatal(err)
	}

	tutorial := read(t, "docs/tutorial.md")
	if len(blocks("(?:go|diff)", tutorial)) > 0 {
		t.Error("a block of code names no file, so it is not checked")
	}
	for _, block := range fileBlock.FindAllStringSubmatch(tutorial, -1) {
		path, content := filepath.Join(service.Dir, block[2]), block[3]
		if block[1] == "diff" {
			content = patched(t, path, content)
		}
		if formatted, err := format.Source([]byte(content)); err != nil || string(formatted) != content {
			t.Errorf("%s is not as gofmt would leave it: %v", block[2], err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	test := exec.Command("go", "test", "-vet=off", "-v", "./...")
	test.Dir, test.Env = service.Dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0")
	if output, err := test.CombinedOutput(); err != nil || !strings.Contains(string(output), "PASS: TestAChirpBecomesANote") {
		t.Fatalf("go test: %v\n%s", err, output)
	}
}

// patched returns a file with a diff applied. Hunks have no line numbers, so each must fit in one place only.
func patched(t *testing.T, path, diff string) string {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	content := string(file)
	for hunk := range strings.SplitSeq(diff, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if places := strings.Count(content, before); places != 1 {
			t.Fatalf("this fits %d places in %s:\n%s", places, filepath.Base(path), hunk)
		}
		content = strings.Replace(content, before, after, 1)
	}
	return content
}
