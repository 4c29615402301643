package replicas_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestASystemMovesFromSQLiteToCassandra(t *testing.T) {
	cassandra := testenv.CassandraURL(t)
	old := systemtest.Start(t, "--no-seed", "--partitions", "3", "--replicas", "2")
	wren, finch := apitest.New(old.URL).SignUp(t, "wren"), apitest.New(old.URL).SignUp(t, "finch")
	finch.Follow(t, "wren")
	wren.Delete(t, wren.Post(t, "deleted"))
	offsets := filepath.Join(t.TempDir(), "offsets")
	old.MustRun(t, "tail", "chirp", "--no-follow", "--offsets", offsets)
	chirp := wren.Post(t, "missed by the consumer, @finch")
	finch.Like(t, chirp)

	answers := func(system *System) (all []string) {
		system.MustRun(t, "verify")
		system.MustRun(t, "verify") // for what the notifiers wrote during the first
		anyone := apitest.New(system.URL)
		wren, finch := anyone.SignIn(t, "wren", apitest.Password), anyone.SignIn(t, "finch", apitest.Password)
		for _, answer := range []apitest.Response{
			finch.Retry(t, "GET", "/api/activity/finch/feed", nil),
			finch.Retry(t, "GET", "/api/activity/finch/notifications", nil),
			wren.Retry(t, "GET", "/api/activity/wren/notifications", nil),
			anyone.Retry(t, "GET", "/api/users/wren", nil),
			anyone.Retry(t, "GET", "/api/chirps/wren", nil),
			anyone.Retry(t, "GET", chirp.Path()+"/likes", nil),
			wren.With("Idempotency-Key", "k").Retry(t, "PUT", chirp.Path()+"/likes/wren", nil),
		} {
			all = append(all, string(answer.Want(t, 200).Body)+answer.Header.Get("Chirper-Offset"))
		}
		return all
	}
	answers(old)
	want := strings.Join(answers(old), "")

	if _, err := old.Run("import"); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("an import beside a running system gave %v", err)
	}
	if err := old.Stop(); err != nil {
		t.Fatal(err)
	}
	if _, err := old.Run("export", "--store", "cassandra"); err == nil || !strings.Contains(err.Error(), "--store sqlite") {
		t.Errorf("an export from the wrong store gave %v", err)
	}
	file, data := old.MustRun(t, "export"), t.TempDir()
	for _, refusal := range []string{"", "not empty"} {
		load := systemtest.Command("import", "--data", data, "--store", cassandra)
		load.Stdin = strings.NewReader("\ufeff" + strings.ReplaceAll(file, "\n", "\r\n\r\n"))
		if _, err := systemtest.Output(load); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Fatalf("the import gave %v; want %q", err, refusal)
		}
	}

	moved := systemtest.StartIn(t, data, "--no-seed", "--store", cassandra, "--replicas", "2")
	if got := strings.Join(answers(moved), ""); got != want {
		t.Errorf("the moved system answers\n%s\nand the old one answered\n%s", got, want)
	}
	if missed := moved.MustRun(t, "tail", "chirp", "--no-follow", "--offsets", offsets); strings.Count(missed, "\n") != 1 || !strings.Contains(missed, chirp.UUID) {
		t.Errorf("the consumer resumed with %s", missed)
	}
}
