// Package formats_test opens what each release has stored. A sample in testdata is never changed.
package formats_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

var newSample = flag.String("new-sample", "", "store a sample of this build's format as testdata/NAME.zip")

// logs are those of the first release.
var logs = []string{"friend", "chirp", "like", "activity"}

// sampleFlags make a grace period that outlasts the samples, so that nothing in them is erased as they age.
var sampleFlags = []string{"--no-seed", "--write-rate", "0", "--erase-after", "876000h"}

const (
	likedUUID = "00000000-0000-4000-8000-000000000001"
	earlyLike = "/api/chirps/wren/" + likedUUID + "/likes/wren"
)

// answers returns what the API and the streams show of a sample's system.
func answers(t *testing.T, system *systemtest.System) map[string]any {
	system.MustRun(t, "verify")
	all, wren := map[string]any{}, apitest.New(system.URL).SignIn(t, "wren", apitest.Password)
	for _, path := range []string{
		"/api/users/wren", "/api/users/wren/followers", "/api/chirps/wren", "/api/chirps/wren/" + likedUUID + "/likes",
		"/api/activity/wren/feed", "/api/activity/wren/notifications", "/api/search/chirps?q=cafe", "/api/search/users?q=finch",
	} {
		all[path] = apitest.Get[any](t, wren.Client, path)
	}
	for _, log := range logs {
		byID := map[string]any{}
		for line := range strings.Lines(system.MustRun(t, "tail", log, "--no-follow")) {
			var event map[string]any
			check(t, json.Unmarshal([]byte(line), &event))
			byID[fmt.Sprint(event["id"])] = event
		}
		all["the stream of "+log] = byID
	}
	return all
}

// makeSample stores the events of every feature, a snapshot that covers a retried command, and a control log.
func makeSample(t *testing.T, path string) {
	system := systemtest.Start(t, sampleFlags...)
	wren, finch := apitest.New(system.URL).SignUp(t, "wren"), apitest.New(system.URL).SignUp(t, "finch")
	wren.Retry(t, "PATCH", "/api/users/wren", apitest.JSON{"bio": "<b>Small</b> & loud 🐦"}).Want(t, http.StatusOK)
	finch.Follow(t, "wren")
	finch.Unfollow(t, "wren")
	finch.Follow(t, "wren")
	wren.Follow(t, "finch")
	finch.Post(t, "Café at #dawn with @wren <3 東京")
	wren.Delete(t, wren.Post(t, "deleted"))
	liked := apitest.As[apitest.Chirp](t, wren.Retry(t, "POST", "/api/chirps/wren", apitest.JSON{"uuid": likedUUID, "message": "liked"}).Want(t, http.StatusCreated))
	wren.With("Idempotency-Key", "early").Retry(t, "PUT", earlyLike, nil).Want(t, http.StatusOK)
	for range 80 {
		wren.Unlike(t, liked)
	}
	finch.Like(t, liked)
	system.MustRun(t, "verify")
	wren.Retry(t, "POST", "/api/activity/wren/notifications/read", apitest.JSON{"upTo": 1}).Want(t, http.StatusNoContent)
	system.MustRun(t, "consumers", "rebuild", "like/likers")

	addFormat2(t, system)

	all := answers(t, system)
	maps.Copy(all, format2Answers(t, system))
	shown, err := json.Marshal(all)
	check(t, errors.Join(err, system.Stop()))
	files := fstest.MapFS{"answers.json": {Data: shown}, "export.jsonl": {Data: []byte(system.MustRun(t, "export"))}}
	data := os.DirFS(system.Data)
	check(t, fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (strings.Contains(name, ".db") || strings.HasPrefix(name, "pictures/") || strings.HasPrefix(name, "revocations/")) {
			files[name] = new(fstest.MapFile)
			files[name].Data, err = fs.ReadFile(data, name)
		}
		return err
	}))
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	check(t, err)
	archive := zip.NewWriter(file)
	check(t, errors.Join(archive.AddFS(files), archive.Close(), file.Close()))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
