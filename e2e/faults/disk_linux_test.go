package faults_test

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// limitFiles has the kernel refuse every write past this many bytes of a file, to chirp and to its successors.
// Unlike a small file system, that needs no root.
func limitFiles(t *testing.T, system *System, bytes uint64) {
	for _, pid := range []int{system.PID(), system.Instance(t, "chirp", 1).PID} {
		if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFullDisk(t *testing.T) {
	s := newScene(t, systemtest.Start(t, "--no-seed"))
	status := func() apitest.Response { return s.anyone.Do("GET", "/api/status", nil) }
	wantOnlyReads := func(outages int) {
		t.Helper()
		for range 3 {
			refusal := s.wren.Do("POST", "/api/chirps/"+s.wren.ID, JSON{"message": "refused"}).WantProblem(t, http.StatusServiceUnavailable, "unavailable")
			wantContains(t, string(refusal.Body), "can't take writes")
		}
		testenv.Eventually(t, "the status to say so", func() bool { return strings.Contains(string(status().Body), "can't write: chirp") })
		wantContains(t, string(status().WantProblem(t, http.StatusServiceUnavailable, "unavailable").Body), `"name":"chirp","ready":true,"instances":1,"readOnly":true`)
		for _, path := range []string{"/api/chirps/" + s.wren.ID, s.chirp.Path()} {
			wantContains(t, string(s.wren.Do("GET", path, nil).Want(t, http.StatusOK).Body), s.chirp.UUID)
		}
		if n := strings.Count(s.Log(), "the store refuses writes"); n != outages {
			t.Errorf("the cause is logged %d times, want %d", n, outages)
		}
	}

	limitFiles(t, s.System, 32<<10) // The write-ahead log is longer already, and its index just fits.
	s.finch.Like(t, s.chirp)        // The like service can write, and chirp's projection can't count it.
	testenv.Eventually(t, "a projection's write to be noticed", func() bool { return status().Status != http.StatusOK })
	wantOnlyReads(1)
	s.MustRun(t, "kill", "chirp")
	s.MustRun(t, "start", "chirp")
	wantOnlyReads(2)

	limitFiles(t, s.System, unix.RLIM_INFINITY)
	testenv.Eventually(t, "the status to recover", func() bool { return status().Status == http.StatusOK })
	s.wren.Post(t, "accepted")
	if got := apitest.Messages(apitest.All[apitest.Chirp](t, s.wren.Client, "/api/chirps/"+s.wren.ID)); strings.Join(got, " ") != "accepted hello" {
		t.Errorf("the timeline is %q", got)
	}
	s.wantTwoLikesEverywhere(t)
}
