package examples_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	_ "modernc.org/sqlite"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A fork is a backup of the like log, and a user whose likes reuse the offsets that a restore loses.
type fork struct {
	system *systemtest.System
	backup string
	user   apitest.User
	last   eventstore.Event // only its place
}

func newFork(t *testing.T, system *systemtest.System) *fork {
	f := &fork{system: system, backup: filepath.Join(t.TempDir(), "like.jsonl"), user: apitest.New(system.URL).SignUp(t, testenv.Unique("a"))}
	if err := os.WriteFile(f.backup, []byte(system.MustRun(t, "export", "--only", "like")), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fork) like(t *testing.T, times int) {
	t.Helper()
	for range times {
		path := "/api/chirps/" + f.user.ID + "/" + uuid.NewString() + "/likes/" + f.user.ID
		place := f.user.Retry(t, http.MethodPut, path, nil).Want(t, http.StatusOK).Header.Get("Chirper-Offset")
		if _, err := fmt.Sscanf(place, "like:%d:%d", &f.last.Partition, &f.last.Offset); err != nil {
			t.Fatal(err)
		}
	}
}

func (f *fork) restore(t *testing.T) {
	t.Helper()
	f.system.MustRun(t, "stop", "like")
	f.system.MustRun(t, "restore", f.backup)
	f.system.MustRun(t, "start", "like")
}

// countsAgain restores the log while a program that prints totals is down, and lets the log grow past its
// offsets. It returns the user whose likes were lost.
func countsAgain(t *testing.T, system *systemtest.System, says string, example func() *exec.Cmd) (lost string) {
	f := newFork(t, system)
	f.like(t, 2)
	p := systemtest.Spawn(t, example())
	await(t, p, f.user.ID+`=2\b`)
	if kill(t, p); strings.Contains(p.Log(), says) {
		t.Errorf("it started again with nothing lost: %s", p.Log())
	}

	f.restore(t)
	lost = f.user.ID
	f.user = apitest.New(system.URL).SignUp(t, testenv.UniqueIn("a", f.last.Partition))
	f.like(t, 3)
	p = systemtest.Spawn(t, example())
	await(t, p, says)
	if line := await(t, p, `.*`+f.user.ID+`=3\b.*\n`)[0]; strings.Contains(line, lost) {
		t.Errorf("it still counts lost likes: %s", line)
	}
	return lost
}

// execute returns how many rows a statement changed.
func execute(t *testing.T, file, statement string, args ...any) int64 {
	t.Helper()
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	result, err := db.Exec(statement, args...)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := result.RowsAffected()
	return rows
}
