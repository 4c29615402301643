package extras_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestSearch(t *testing.T) {
	s := newScene(t)
	heron := s.signUp(t, "heron")
	var posted []string
	post := func(message string) {
		posted = slices.Insert(posted, 0, heron.Post(t, message+" #Rivière").Message)
	}
	// Heron's reads carry the offsets of heron's writes, so one that isn't stale has them all.
	wantAllFound := func(t *testing.T, at string) {
		t.Helper()
		found := apitest.All[apitest.Chirp](t, heron.At(at).Client, "/api/search/chirps?limit=2&q=%23riviere")
		if got := apitest.Messages(found); !slices.Equal(got, posted) {
			t.Errorf("found %q; want %q", got, posted)
		}
	}

	t.Run("each instance has everything", func(t *testing.T) {
		post("first")
		heron.Delete(t, heron.Post(t, "deleted #rivière"))
		for instance := 1; instance <= 2; instance++ {
			wantAllFound(t, s.urlOf(t, "search", instance))
		}
		if people := apitest.Get[[]apitest.Profile](t, s.anyone, "/api/search/users?q="+heron.ID); len(people) != 1 || people[0].Name != "Test "+heron.ID {
			t.Errorf("found %+v", people)
		}
		if trends := string(s.anyone.Retry(t, "GET", "/api/search/trending", nil).Body); trends != `[{"tag":"rivière","spelling":"Rivière","count":1}]`+"\n" {
			t.Errorf("the trends are %s", trends)
		}
	})

	t.Run("one is killed, loses its file, and builds it again", func(t *testing.T) {
		s.MustRun(t, "kill", "search/1")
		post("meanwhile")
		wantAllFound(t, s.URL)
		if err := os.Remove(filepath.Join(s.Data, "search-1.db")); err != nil { // Its write-ahead log stays.
			t.Fatal(err)
		}
		s.MustRun(t, "start", "search/1")
		wantAllFound(t, s.urlOf(t, "search", 1))
	})

	t.Run("a recycle under writes fails no search", func(t *testing.T) {
		recycled := make(chan error, 1)
		go func() { _, err := s.Run("recycle", "search"); recycled <- err }()
		testenv.Eventually(t, "the recycle", func() bool {
			post("during")
			s.anyone.Do("GET", "/api/search/chirps?q=during", nil).Want(t, 200)
			return len(recycled) > 0
		})
		if err := <-recycled; err != nil {
			t.Fatal(err)
		}
		wantAllFound(t, s.URL)
	})

	// The exit status is left aside: the other test may have presence down.
	t.Run("its readers are listed and verified", func(t *testing.T) {
		var verdicts []eventstore.Verdict
		report, _ := s.Run("verify", "--json")
		if json.Unmarshal([]byte(report), &verdicts) != nil {
			t.Fatalf("the report is not JSON: %s", report)
		}
		for _, name := range []string{"search/1/chirps", "search/1/people", "search/2/chirps", "search/2/people"} {
			if !slices.ContainsFunc(verdicts, func(v eventstore.Verdict) bool { return v.Name == name && v.OK && v.Rows > 0 }) {
				t.Errorf("%s is not verified in %s", name, report)
			}
		}
		for _, name := range []string{"search/chirps", "search/people"} {
			testenv.Eventually(t, name+" runs", func() bool {
				var statuses []eventstore.Status
				_ = json.Unmarshal([]byte(s.MustRun(t, "consumers", "--json")), &statuses)
				return slices.ContainsFunc(statuses, func(c eventstore.Status) bool { return c.Name == name && c.State == "running" })
			})
		}
	})
}
