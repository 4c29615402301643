package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// backUp exports a running system, and returns a function that takes some services back to that.
func backUp(t *testing.T, system *systemtest.System) (restore func(services ...string)) {
	file := filepath.Join(t.TempDir(), "backup.jsonl")
	if err := os.WriteFile(file, []byte(system.MustRun(t, "export")), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(services ...string) {
		for _, service := range services {
			system.MustRun(t, "stop", service)
		}
		system.MustRun(t, append([]string{"restore", file}, services...)...)
		for _, service := range services {
			system.MustRun(t, "start", service)
		}
		system.AwaitWhole(t)
	}
}

// copyData stops a system to copy its folder, and returns a function that puts the copy back.
func copyData(t *testing.T, system *systemtest.System) (restore func()) {
	move := func(from, to string) {
		_ = system.Stop()
		if err := os.RemoveAll(to); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
		system.Restart(t)
	}
	kept := t.TempDir()
	move(system.Data, kept)
	return func() { move(kept, system.Data) }
}

// The page is never loaded again, and each round begins with the same data.
func TestAnOpenPageOutlivesARestore(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	system := systemtest.Start(t, "--no-seed")
	anyone := apitest.New(system.URL)
	heron, lark, swift := anyone.SignUp(t, "heron"), anyone.SignUp(t, "lark"), anyone.SignUp(t, "swift")
	heron.Follow(t, "lark")
	sung, doomed := lark.Post(t, song), lark.Post(t, "Deleted and back")
	lark.Like(t, sung)
	swift.Post(t, "Swift’s dive")
	putBack, restore := copyData(t, system), backUp(t, system)
	b := signedIn(t, system.URL, heron)
	ownName, name := css(".account .name"), apitest.Get[struct{ Name string }](t, anyone, "/api/users/heron").Name

	like := func() {
		for range 3 { // so that the count's offset is far ahead of the backup's
			lark.Unlike(t, sung)
			lark.Like(t, sung)
		}
		b.toggleLike(song)
		b.awaitSent()
		b.seeLikes(song, 2, true)
	}
	likesAreBack := func() {
		b.seeLikes(song, 1, false)
		b.await(`!localStorage["chirper.v1.offsets"]?.includes("like:")`)
		lark.Unlike(t, sung)
		b.seeLikes(song, 0, false)
		lark.Like(t, sung)
		b.seeLikes(song, 1, false)
	}
	like()
	restore("like")
	likesAreBack()

	for _, restoreAll := range []func(){putBack, func() { restore("friend", "chirp", "like", "activity") }} {
		like()
		lark.Delete(t, doomed)
		heron.Follow(t, "swift")
		heron.Retry(t, http.MethodPatch, "/api/users/heron", apitest.JSON{"name": "Lost name"}).Want(t, http.StatusOK)
		swift.Post(t, "A lost word to @heron")
		b.see(unreadBadge)
		b.click(navLink("Notifications"))
		b.see(css("main").saying("A lost word"))
		b.gone(unreadBadge)
		b.click(navLink("Home"))
		b.post("A lost chirp")
		b.see(chirp("A lost chirp"))
		b.see(chirp("Swift’s dive"))
		b.gone(chirp("Deleted and back"))
		b.see(ownName.saying("Lost name"))

		restoreAll()
		likesAreBack()
		b.see(chirp("Deleted and back"))
		b.gone(chirp("A lost"))
		b.gone(chirp("Swift’s dive"))
		b.see(ownName.saying(name))
		swift.Post(t, "A new word to @heron") // Its notification has the id of the one that was read.
		b.see(unreadBadge.saying("1"))
	}
}

// restores pauses the consumer, which holds it in the middle of its rebuild.
func (l lab) restores() {
	const name = "chirp/like-counts"
	row := css(fmt.Sprintf("[data-consumer=%q]", name))
	restore := backUp(l.t, l.system)
	owl := apitest.New(l.system.URL).SignUp(l.t, "restored-owl")
	lost := owl.Post(l.t, "Liked in vain")
	owl.Like(l.t, lost)
	l.system.MustRun(l.t, "verify")

	l.click(navLink("Consumers"))
	l.click(navLink("chirp"))
	l.click(control("Pause " + name))
	l.see(row.find(".is-paused"))
	restore("like")
	testenv.Eventually(l.t, "a read starts the rebuild", func() bool {
		owl.With("Chirper-After", "head").Do(http.MethodGet, lost.Path(), nil)
		return eval[bool](l.tab, string(row.find(".restarting").saying("Cause: "))+".length > 0")
	})
	if answer := apitest.New(l.system.URL).Do(http.MethodGet, lost.Path(), nil); answer.Header.Get("Chirper-Stale") == "" {
		l.t.Errorf("a count from the lost history is not marked stale: %s", answer)
	}
	l.check("restarting")
	l.click(control("Resume " + name))
	l.see(row.find(".restarted").saying("Started again"))
	l.see(row.find(".is-running"))
	l.click(navLink("Overview"))
}
