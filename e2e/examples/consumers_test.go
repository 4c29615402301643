package examples_test

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
)

// countsOnce kills a program that prints totals as "id=7", several times while events flow, and holds
// its last totals against what the users did. It counts for each "liker" or for each "author".
func countsOnce(t *testing.T, system *systemtest.System, counted string, example func() *exec.Cmd) {
	var printed strings.Builder
	var last *systemtest.Process
	totals := whileLiking(t, system, func() {
		for range 4 {
			p := systemtest.Spawn(t, example())
			await(t, p, `(.*=.*\n){3}`)
			kill(t, p)
			printed.WriteString(p.Log())
		}
		last = systemtest.Spawn(t, example())
		await(t, last, `(.*=.*\n){2}`)
		system.MustRun(t, "kill", "like")
		system.MustRun(t, "start", "like")
	})

	// A total that is too high passes through the right one, so first see the end of each partition.
	for partition := range 4 {
		anyone := apitest.New(system.URL)
		author, liker := anyone.SignUp(t, testenv.UniqueIn("bird", partition)), anyone.SignUp(t, testenv.Unique("fan"))
		liker.Follow(t, author.ID)
		liker.Like(t, author.Post(t, "the end"))
		await(t, last, map[string]string{"liker": liker.ID, "author": author.ID}[counted]+`=1\b`)
	}
	words := strings.Fields(printed.String() + last.Log())
	slices.Reverse(words)
	for _, want := range totals {
		id, _, _ := strings.Cut(want, "=")
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, id+"=") }); i < 0 || words[i] != want {
			t.Errorf("the last total isn't %s", want)
		}
	}
}

func TestGoConsumer(t *testing.T) {
	system, binary, db := shared.On(t, "sqlite"), build(t, ".", "./examples/go"), filepath.Join(t.TempDir(), "received.db")
	token := system.Token(t, "streams")
	refuses(t, command("", binary, "-url", system.URL, "-db", db), "CHIRPER_TOKEN")
	countsOnce(t, system, "author", func() *exec.Cmd { return command(token, binary, "-url", system.URL, "-db", db) })
}

func TestPythonConsumer(t *testing.T) {
	python := tools.Python.Need(t)[0]
	system, db := shared.On(t, "sqlite"), filepath.Join(t.TempDir(), "given.db")
	token, args := system.Token(t, "streams"), []string{"../../examples/python/given.py", "--url", system.URL, "--db", db}
	refuses(t, command("", python, args...), "CHIRPER_TOKEN")
	refuses(t, command(token, python, append(args, "--url", "localhost:9000")...), "--url takes")
	countsOnce(t, system, "liker", func() *exec.Cmd { return command(token, python, args...) })

	file, err := sql.Open("sqlite", db+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Exec(`UPDATE offsets SET epoch = 'of-a-log-that-was-wiped'`); err != nil {
		t.Fatal(err)
	}
	refuses(t, command(token, python, args...), "delete it")
}
