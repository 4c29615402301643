package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/systemtest"
)

// keysIn returns the sorted keys of the events that tail printed.
func keysIn(t *testing.T, output string) (keys []string) {
	t.Helper()
	for line := range strings.Lines(output) {
		var event struct{ Key string }
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatalf("tail printed %q: %v", line, err)
		}
		keys = append(keys, event.Key)
	}
	slices.Sort(keys)
	return keys
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTail(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	offsets := filepath.Join(t.TempDir(), "friend.offsets")
	wantNext := func(t *testing.T, want ...string) {
		t.Helper()
		if got := keysIn(t, system.MustRun(t, "tail", " Friend", "--offsets", offsets, "--no-follow")); !slices.Equal(got, want) {
			t.Errorf("tail printed events of %q, want %q", got, want)
		}
	}

	t.Run("resumes exactly", func(t *testing.T) {
		wantNext(t)
		signUp(t, system.URL, "auk")
		signUp(t, system.URL, "bunting")
		wantNext(t, "auk", "bunting")
		wantNext(t)

		writeFile(t, offsets, "\ufeff\r\n"+strings.ReplaceAll(readFile(t, offsets), "\n", "\r\n\r\n"))
		signUp(t, system.URL, "crane")
		wantNext(t, "crane")
	})

	t.Run("follows across restarts", func(t *testing.T) {
		tail := systemtest.Spawn(t, system.Command("tail", "friend", "--offsets", offsets))
		signUp(t, system.URL, "dove")
		awaitLog(t, tail, `"dove"`)
		for _, name := range []string{"friend", "gateway"} {
			system.MustRun(t, "kill", name)
			system.MustRun(t, "start", name)
		}
		signUp(t, system.URL, "egret")
		awaitLog(t, tail, `"egret"`)

		if err := tail.End(os.Interrupt); err != nil {
			t.Errorf("tail ended with %v", err)
		}
		if got, want := keysIn(t, tail.Log()), []string{"dove", "egret"}; !slices.Equal(got, want) {
			t.Errorf("tail printed events of %q, want %q", got, want)
		}
		wantNext(t)
	})

	t.Run("refuses", func(t *testing.T) {
		wantFailure(t, system.Command("tail", "like", "--offsets", offsets, "--no-follow"), "another epoch")
		wantFailure(t, system.Command("tail", "like", "--offsets", offsets), "another epoch")
		wantFailure(t, system.Command("tail", "owl"), "owl")
		wantFailure(t, system.Command("tail", "like", "--url", system.URL, "--token", "forged"), "token")

		writeFile(t, offsets, `{"offsets":{"0":99,"1":99,"2":99,"3":99}}`)
		wantFailure(t, system.Command("tail", "friend", "--offsets", offsets, "--no-follow"), "past the end")

		const precious = `{"name":"some other file"}`
		writeFile(t, offsets, precious)
		wantFailure(t, system.Command("tail", "friend", "--offsets", offsets, "--no-follow"), offsets)
		if got := readFile(t, offsets); got != precious {
			t.Errorf("tail wrote %s over a file that isn't its own", got)
		}
	})
}
