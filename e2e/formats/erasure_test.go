package formats_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var erasureFlags = []string{"--no-seed", "--write-rate", "0"}

func TestErasureLeavesNoByteOfNewData(t *testing.T) {
	t.Parallel()
	system := systemtest.Start(t, erasureFlags...)
	kite, robin := plant(t, system.URL, "kite"), plant(t, system.URL, "robin")
	kite.plantMore(t, system, robin)
	pictures := func() int {
		paths := slices.Collect(maps.Keys(files(t, system)))
		return len(slices.DeleteFunc(paths, func(path string) bool { return !strings.HasPrefix(path, filepath.Join(system.Data, "pictures")) }))
	}
	stored := pictures()
	eraseAndSearch(t, system, robin, kite)
	if left := pictures(); stored == 0 || left > 0 {
		t.Errorf("%d of %d picture files are left", left, stored)
	}

	t.Run("nor of a deleted chirp, after the grace period", func(t *testing.T) {
		check(t, system.Stop())
		system := systemtest.StartIn(t, system.Data, append(erasureFlags, "--erase-after", "1s")...)
		user, text := robin.signIn(t, system.URL), robin.secret()
		chirp := user.Post(t, text)
		if found := apitest.Get[[]any](t, user.Client, "/api/search/chirps?q="+text); len(found) != 1 || user.Feed(t)[0].Message != text {
			t.Fatal("the chirp has not been copied")
		}
		user.Delete(t, chirp)
		testenv.Eventually(t, "no file has the text", func() bool {
			return !slices.ContainsFunc(slices.Collect(maps.Values(files(t, system))), func(file string) bool { return strings.Contains(file, text[4:]) })
		})
	})
}

func TestErasureLeavesNoByteOfWhatTheFirstReleaseStored(t *testing.T) {
	release := buildRelease(t)
	t.Parallel()
	system := &systemtest.System{Data: t.TempDir()}
	released := func(args ...string) *exec.Cmd {
		cmd := system.Command(args...)
		cmd.Path = release
		return cmd
	}
	old := systemtest.Spawn(t, released(append([]string{"dev", "--addr", "127.0.0.1:0"}, erasureFlags...)...))
	url, err := old.AwaitBanner()
	check(t, err)
	kite, robin := plant(t, url, "kite"), plant(t, url, "robin")
	for _, args := range [][]string{{"consumers", "rebuild", "chirp/timelines"}, {"verify"}} { // This leaves an old generation.
		_, err = systemtest.Output(released(args...))
		check(t, err)
	}
	check(t, old.Stop())

	system = systemtest.StartIn(t, system.Data, erasureFlags...)
	eraseAndSearch(t, system, robin, kite)
	for _, log := range logs {
		read, err := systemtest.Output(released("tail", log, "--no-follow"))
		if want := system.MustRun(t, "tail", log, "--no-follow"); err != nil || strings.Count(read, "\n") != strings.Count(want, "\n") {
			t.Errorf("the release reads %d of the %d events of %s (%v)", strings.Count(read, "\n"), strings.Count(want, "\n"), log, err)
		}
	}
}

// eraseSample erases the users of a sample, and one who has come since.
func eraseSample(t *testing.T, system *systemtest.System) {
	kite, robin := plant(t, system.URL, "kite"), plant(t, system.URL, "robin")
	kite.plantMore(t, system, robin)
	wren := &person{id: "wren", secrets: []string{"Test wren", "Small", `"message":"deleted"`, `"message":"liked"`}}
	eraseAndSearch(t, system, robin, kite, wren, &person{id: "finch", secrets: []string{"Test finch", "#dawn", "東京"}})
}

func eraseAndSearch(t *testing.T, system *systemtest.System, bystander *person, erased ...*person) {
	system.MustRun(t, "verify")
	var ids, secrets []string
	export := system.MustRun(t, "export")
	for _, p := range erased {
		ids, secrets = append(ids, p.id), slices.Concat(secrets, p.secrets, p.derivedSecrets(t, export))
	}
	before := streams(t, system)
	for _, secret := range secrets {
		if !strings.Contains(export, secret) {
			t.Fatalf("%s was never stored", secret)
		}
	}

	eraseWhileKilling(t, system, ids)
	search := func(what string, places map[string]string) {
		t.Helper()
		seen := false
		for place, content := range places {
			seen = seen || strings.Contains(content, bystander.secrets[0])
			for _, secret := range secrets {
				if at := strings.Index(content, secret); at >= 0 {
					t.Errorf("%s has %s: %q", place, secret, content[max(0, at-120):min(len(content), at+60)])
				}
			}
		}
		if !seen {
			t.Errorf("the bystander's name is missing from %s", what)
		}
	}
	search("the files", files(t, system)) // First, since "erased" must mean that nothing is left to do.
	if system.Store != "" {
		search("the rows", cassandraRows(t, system.Store))
	}
	after := streams(t, system)
	search("the output", outputs(t, system, after))
	search("the responses", responses(t, system, bystander, erased))
	wantOnlyRedacted(t, before, after, ids)

	system.MustRun(t, "verify")
	for _, p := range erased {
		if p.retry != nil {
			p.retry(t, apitest.New(system.URL))
		}
	}
}

// eraseWhileKilling lets the services come to an erasure one at a time, and kills each as soon as it has written.
func eraseWhileKilling(t *testing.T, system *systemtest.System, ids []string) {
	operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
	act := func(action, service string) {
		operator.Retry(t, "POST", "/api/operator/processes/"+action+"/"+service, nil).Want(t, http.StatusOK)
	}
	isErased := func(id string) bool {
		return apitest.Get[struct{ State string }](t, operator, "/api/operator/users/"+id).State == "erased"
	}
	services := slices.Concat(erasedLogs, []string{"presence", "search"})
	testenv.Eventually(t, "all take part", func() bool {
		return len(apitest.Get[[]any](t, operator, "/api/operator/participants")) > len(erasedLogs)
	})
	for _, service := range services[1:] {
		act("kill", service)
	}
	system.MustRun(t, append([]string{"users", "erase"}, ids...)...)

	token := system.Token(t, "streams")
	for _, service := range services {
		act("start", service)
		if slices.Contains(erasedLogs, service) {
			awaitErasing(t, eventstore.Dial(system.URL, service, token))
		}
		act("kill", service)
		if service == "presence" && isErased(ids[0]) {
			t.Fatal("the account is erased before search has come to it")
		}
		act("start", service)
	}
	for _, id := range ids {
		testenv.Eventually(t, id+" is erased", func() bool { return isErased(id) })
	}
}

// awaitErasing returns at a log's first event that comes from an erasure.
func awaitErasing(t *testing.T, log eventstore.Source) {
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	found := errors.New("found")
	err := eventstore.Subscribe(ctx, log, eventstore.Cursor{}, func(events []eventstore.Event) error {
		if slices.ContainsFunc(events, func(e eventstore.Event) bool { return e.Erases || e.Type == "DataErased" }) {
			return found
		}
		return nil
	})
	if !errors.Is(err, found) {
		t.Fatalf("%s has not begun to erase: %v", log.Name(), err)
	}
}

// wantOnlyRedacted checks that every event is where it was, and that only the erased users' have changed.
func wantOnlyRedacted(t *testing.T, before, after map[string]eventstore.Event, ids []string) {
	for id, was := range before {
		is := after[id]
		if owner, _, _ := strings.Cut(was.Key, "/"); is.Erased && slices.Contains(ids, owner) {
			was.Erased, was.Data = true, is.Data
		}
		got, _ := json.Marshal(is)
		if want, _ := json.Marshal(was); string(got) != string(want) {
			t.Errorf("an event is\n%s\nand was\n%s", got, want)
		}
	}
}
