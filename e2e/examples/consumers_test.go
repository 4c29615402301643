package examples_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
	example := func() *exec.Cmd { return command(token, binary, "-url", system.URL, "-db", db) }
	t.Run("kills", func(t *testing.T) { countsOnce(t, system, "author", example) })
	t.Run("a restore", func(t *testing.T) { countsAgain(t, system, "starts again", example) })
}

func TestPythonConsumer(t *testing.T) {
	python := tools.Python.Need(t)[0]
	system, db := shared.On(t, "sqlite"), filepath.Join(t.TempDir(), "given.db")
	token, args := system.Token(t, "streams"), []string{"../../examples/python/given.py", "--url", system.URL, "--db", db}
	refuses(t, command("", python, args...), "CHIRPER_TOKEN")
	refuses(t, command(token, python, append(args, "--url", "localhost:9000")...), "--url takes")
	example := func() *exec.Cmd { return command(token, python, args...) }
	t.Run("kills", func(t *testing.T) { countsOnce(t, system, "liker", example) })
	execute(t, db, `DROP TABLE ids`) // which leaves the file as the first release's example wrote it
	t.Run("a restore", func(t *testing.T) {
		if lost := countsAgain(t, system, "counting again", example); execute(t, db, `DELETE FROM given WHERE liker = ?`, lost) > 0 {
			t.Error("it kept the total of the lost likes")
		}
	})
}
