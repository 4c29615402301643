package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func in(dir string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = dir
	return cmd
}

func TestANewServiceRunsFromAnEmptyFolder(t *testing.T) {
	testenv.Slow(t)
	folder := t.TempDir()
	notes := filepath.Join(folder, "notes")
	// With no proxy, go.mod and go.sum must be complete. Without cgo, other tests have filled the build cache.
	goEnv := []string{"GOPROXY=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0"}
	if _, err := systemtest.Output(in(folder, systemtest.Command("new", "service", "Notes"))); err != nil {
		t.Fatal(err)
	}
	test := withEnv(in(notes, exec.Command("go", "test", "-vet=off", "./...")), append(os.Environ(), goEnv...)...)
	if output, err := test.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), "ok") {
		t.Fatalf("go test: %v\n%s", err, output)
	}

	system := &systemtest.System{Data: t.TempDir()}
	dev := system.Command("dev", "--addr", "127.0.0.1:0", "--no-seed", "--with", "notes", "--watch")
	system.Process = systemtest.Spawn(t, withEnv(in(folder, dev), goEnv...))
	url := awaitBanner(t, system.Process)
	auk := apitest.New(url).SignUp(t, "auk")
	auk.Do("PUT", "/api/notes/auk/milk", apitest.JSON{"text": "two pints"}).Want(t, http.StatusOK)
	wantList := func() {
		t.Helper()
		type item struct{ Item, Text string }
		if got := apitest.Get[[]item](t, auk.Client, "/api/notes/auk"); !slices.Equal(got, []item{{"milk", "two pints"}}) {
			t.Errorf("the list is %v", got)
		}
	}
	wantList()

	for path, want := range map[string]string{"/api/openapi.yaml": "/api/notes/{id}/{item}", "/api/asyncapi.yaml": "ItemWritten"} {
		if !strings.Contains(wantGet(t, http.StatusOK, url, path), want) {
			t.Errorf("%s lacks %s", path, want)
		}
	}
	if report := system.MustRun(t, "verify"); !strings.Contains(report, "notes/items") {
		t.Errorf("verify says\n%s", report)
	}
	first := system.Instance(t, "notes", 1)
	if system.MustRun(t, "recycle", "notes"); system.Instance(t, "notes", 1).PID == first.PID {
		t.Error("recycle kept the process")
	}

	// Even a gateway that has never seen the service knows that it is down.
	system.MustRun(t, "kill", "notes")
	system.MustRun(t, "recycle", "gateway")
	wantGet(t, http.StatusServiceUnavailable, url, "/api/notes/auk")
	system.MustRun(t, "set", "notes.slow", "1ms")
	system.MustRun(t, "start", "notes")
	wantList()

	edited := filepath.Join(notes, "edited.go")
	writeFile(t, edited, "package main\n\nfunc init() { misspelled() }\n")
	awaitLog(t, system.Process, `(?s)undefined: misspelled.*the build failed`)
	wantList()
	writeFile(t, edited, "package main\n\nfunc init() { println(\"fresh off the compiler\") }\n")
	awaitLog(t, system.Process, `(?s)fresh off the compiler.*the new build is serving`)
	wantList()

	// Its log is in an export of the running system and of the stopped one, and export says so if it can't be.
	running := system.MustRun(t, "export")
	if err := system.Stop(); err != nil {
		t.Fatal(err)
	}
	if stopped := system.MustRun(t, "export"); !strings.Contains(running, "two pints") || stopped != running {
		t.Errorf("the exports are\n%s\nand\n%s", running, stopped)
	}
	if err := os.Remove(filepath.Join(system.Data, "notes.db")); err != nil {
		t.Fatal(err)
	}
	if output, err := system.Command("export").CombinedOutput(); err != nil || !strings.Contains(string(output), "left out: the log of notes") {
		t.Errorf("without its store, export says %v\n%s", err, output)
	}
	load := systemtest.Command("import", "--data", t.TempDir())
	load.Stdin = strings.NewReader(running)
	if _, err := systemtest.Output(load); err != nil || !strings.Contains(system.MustRun(t, "export", "--data", load.Args[3]), "two pints") {
		t.Errorf("import lost the log: %v", err)
	}
}

func TestNewAndWithNameTheirMistakes(t *testing.T) {
	testenv.Slow(t)
	folder := t.TempDir()
	for name, source := range map[string]string{"like": "package main", "broken": "package main\nfunc main() { misspelled() }", "library": "package library"} {
		if err := os.Mkdir(filepath.Join(folder, name), 0o700); err != nil {
			t.Fatal(err)
		}
		writeFile(t, filepath.Join(folder, name, "go.mod"), "module example.com/"+name+"\ngo 1.26\n")
		writeFile(t, filepath.Join(folder, name, "main.go"), source)
	}
	for cause, args := range map[string][]string{
		"new service NAME":               {"new", "notes"},
		"letters or digits":              {"new", "service", "my-notes"},
		"taken by a built-in":            {"new", "service", "like"},
		"routes under /api/users":        {"new", "service", "users"},
		"is not a checkout":              {"new", "service", "notes", "--replace", "library"},
		"exists, so nothing was written": {"new", "service", "library"},
	} {
		wantFailure(t, in(folder, systemtest.Command(args...)), cause)
	}
	for cause, flags := range map[string][]string{
		"no such folder":        {"--with", "missing"},
		"no go.mod":             {"--with", "."},
		"not a program":         {"--with", "library"},
		"taken by a built-in":   {"--with", "like"},
		"named broken too":      {"--with", "broken", "--with", "./broken/"},
		"undefined: misspelled": {"--with", "broken"},
	} {
		wantFailure(t, in(folder, devCommand(t, flags...)), cause)
	}
}
