package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
)

func TestOnlyOneLogAndOneStoreAreAdmittedUnderAName(t *testing.T) {
	peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, !strings.HasSuffix(r.URL.Path, "/copy"))
	}))
	defer peer.Close()
	instance := func(id, epoch string, adopted int64) locator.Registration {
		return locator.Registration{
			Instance: locator.Instance{ID: id, Service: "friend", URL: peer.URL, Ready: true},
			Log:      locator.Log{Identity: eventstore.Identity{Epoch: epoch, Adopted: adopted}, Stamp: id},
		}
	}
	a := &admission{token: func() string { return "" }}
	a.refused, _ = lru.New[string, error](16)
	running := []locator.Registration{instance("first", "a", 0)}
	unready := []locator.Registration{running[0]}
	unready[0].Ready = false
	later := time.Now().Add(time.Hour).UnixMilli()

	for _, step := range []struct {
		what     string
		newcomer locator.Registration
		peers    []locator.Registration
		refusal  string
	}{
		{"the first instance", running[0], nil, ""},
		{"another on its store", instance("second", "a", 0), running, ""},
		{"one of the first release", instance("released", "", 0), running, ""},
		{"another log", instance("other", "b", 0), running, "another log"},
		{"another log, while the service is down", instance("another", "b", 0), nil, "another log"},
		{"a copy, while nobody can tell", instance("copy", "a", 0), unready, ""},
		{"a copy", instance("copy", "a", 0), running, "a copy"},
		{"that copy, while the service is down", instance("copy", "a", 0), nil, "a copy"},
		{"a store that was moved", instance("moved", "a", 0), nil, ""},
		{"a log that was adopted long ago", instance("staging", "b", 1), nil, "another log"},
		{"an adopted log beside the old one", instance("early", "b", later), running, "another log"},
		{"an adopted log in its place", instance("adopted", "b", later), nil, ""},
		{"the old log after that", instance("late", "a", 0), nil, "another log"},
	} {
		settled, err := a.Admit(step.newcomer, step.peers)
		if undecided := len(step.peers) > 0 && !step.peers[0].Ready; err == nil && settled == undecided {
			t.Errorf("%s: settled is %v", step.what, settled)
		}
		if (err == nil) != (step.refusal == "") || !strings.Contains(fmt.Sprint(err), step.refusal) {
			t.Errorf("%s: got %v; want %q", step.what, err, step.refusal)
		}
	}
}
