package history_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

func TestAnExportTakenUnderLoadHasAllThatCameBeforeIt(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		picture := signUp(t, s).Upload(t)
		traffic := s.Traffic(t)
		before := events(t, s, "chirp")
		file, err := systemtest.Output(systemtest.Command("export", "--url", s.URL, "--token", s.Token(t, "operator")))
		check(t, err)
		if failed := s.Audit(t, traffic); len(failed) > 0 {
			t.Errorf("meanwhile, %s", failed[0])
		}

		data := t.TempDir()
		load := systemtest.Command("import", "--data", data)
		load.Stdin = strings.NewReader(file)
		_, err = systemtest.Output(load)
		check(t, err)
		moved := systemtest.StartIn(t, data, "--no-seed")
		moved.MustRun(t, "verify")
		apitest.New(moved.URL).AwaitPicture(t, picture, http.StatusOK)
		ids := moved.MustRun(t, "tail", "chirp", "--no-follow")
		for _, e := range before {
			if !strings.Contains(ids, `"`+e.ID+`"`) {
				t.Fatalf("the export lacks %+v", e)
			}
		}
	})
}

func TestAnExportNeedsAnOperatorAndEveryLog(t *testing.T) {
	s := systems.On(t, "sqlite")
	streams := s.Token(t, "streams")
	wantFailure(t, s, []string{"export", "--url", s.URL, "--token", streams}, "operator")
	apitest.New(s.URL).Bearer(streams).Do("GET", "/api/operator/logs/friend/commits?partition=0", nil).Want(t, http.StatusForbidden)

	s.MustRun(t, "stop", "like")
	wantFailure(t, s, []string{"export"}, "like service is down")
	if file := s.MustRun(t, "export", "--only", "Friend, chirp"); strings.Contains(file, `"like"`) || !strings.Contains(file, `"chirp"`) {
		t.Errorf("with --only, the export begins %.300s", file)
	}

	// A backup that is cut off must not cost the store that it was to replace.
	file := t.TempDir() + "/cut"
	whole := s.MustRun(t, "export", "--store", "sqlite")
	check(t, os.WriteFile(file, []byte(whole[:len(whole)-20]), 0o600))
	wantFailure(t, s, []string{"restore", file, "like"}, "cut off")
	s.MustRun(t, "start", "like")
}
