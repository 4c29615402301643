package search

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func TestAHiddenAccountIsNotFoundUntilItIsBack(t *testing.T) {
	w := newWorld(t)
	for _, id := range []string{"wr", "wren", "wryneck"} {
		w.friends.add(id, friendapi.UserCreated{UserID: id, Name: "A bird"})
		w.post(id, "#dawn "+id)
	}
	search := w.start()
	want := func(ids ...string) {
		t.Helper()
		search.verified()
		for _, query := range []string{"wr", "wr&limit=1", "bird"} {
			var got []string
			for _, p := range kittest.All[person](search.Client, "/api/search/users?q="+query) {
				got = append(got, p.UserID)
			}
			if !slices.Equal(got, ids) {
				t.Errorf("%q finds %q; want %q", query, got, ids)
			}
		}
		if got := kittest.All[chirp](search.Client, chirpsAt("dawn")+"&limit=1"); len(got) != len(ids) {
			t.Errorf("found %v; want the chirps of %q", got, ids)
		}
		if got := get[[]trend](search.Client, "/api/search/trending"); got[0].Count != len(ids) {
			t.Errorf("the trends are %v; want %d chirps", got, len(ids))
		}
	}
	for _, state := range []friendapi.State{friendapi.Suspended, friendapi.Deactivated} {
		w.friends.add("wr", friendapi.AccountStateChanged{UserID: "wr", State: state})
		want("wren", "wryneck")
		w.friends.add("wr", friendapi.AccountStateChanged{UserID: "wr", State: friendapi.Active})
		w.friends.add("wren", friendapi.AccountStateChanged{UserID: "wren", State: state})
		want("wr", "wryneck")
		w.friends.add("wren", friendapi.AccountStateChanged{UserID: "wren", State: friendapi.Active})
		want("wr", "wren", "wryneck")
	}
}

func TestABlockHidesChirpsBothWaysFromThoseTwoAlone(t *testing.T) {
	w := newWorld(t)
	w.post("wren", "dawn one")
	w.post("finch", "dawn two")
	block := friendapi.UserBlocked{UserID: "wren", OtherID: "finch"}
	w.friends.add("wren", block)
	w.friends.add("robin", friendapi.UserMuted{UserID: "robin", OtherID: "finch"})
	search := w.start().verified()
	want := func(reader string, want ...string) {
		t.Helper()
		if got := messages(kittest.All[chirpapi.ChirpPosted](search.As(reader), chirpsAt("dawn"))); !slices.Equal(got, want) {
			t.Errorf("%s finds %q; want %q", reader, got, want)
		}
	}
	want("wren", "dawn one")
	want("finch", "dawn two")
	want("robin", "dawn two", "dawn one")
	search.wantFound("dawn", "dawn two", "dawn one")

	w.friends.add("wren", friendapi.UserUnblocked(block))
	search.verified()
	want("finch", "dawn two", "dawn one")
}

func TestErasedTextLeavesTheFile(t *testing.T) {
	w := newWorld(t)
	var secret []chirpapi.ChirpPosted
	for i := range 200 {
		w.post("finch", fmt.Sprint("song number ", i))
		if i%10 == 0 {
			secret = append(secret, w.post("wren", strings.ToLower(rand.Text())))
		}
	}
	search := w.start().verified()
	inFile := func(chirp chirpapi.ChirpPosted) bool {
		paths, _ := filepath.Glob(w.file + "*")
		return slices.ContainsFunc(paths, func(path string) bool {
			content, _ := os.ReadFile(path)
			return bytes.Contains(content, []byte(chirp.Message[8:])) // FTS5 leaves out a start that the word before has too.
		})
	}
	if !inFile(secret[0]) {
		t.Fatal("the text was never in the file")
	}
	for _, chirp := range secret {
		w.delete(chirp)
	}
	w.chirps.add("wren", chirpapi.ChirpErased{UserID: "wren", UUID: secret[0].UUID})
	search.verified()
	kittest.Eventually(t, "the text to leave the file", func() bool { return !slices.ContainsFunc(secret, inFile) })
	search.verified().wantFound("song 7", "song number 7")
}
