package saga_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

type (
	events = []eventstore.Payload
	shown  struct {
		UUID, Message           string
		Likes, Replies, Reposts int
	}
)

const planted = "only wren wrote this"

func fan(i int) string    { return fmt.Sprint("fan", i) }
func uuidOf(i int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", i) }

// startWithWren gives wren n chirps, n likes and n followers.
func startWithWren(t testing.TB, open testenv.Opener, n int) flock {
	now := time.Now().UTC().Truncate(time.Microsecond)
	fill(t, open(t, "friend"), "friend", n+1, func(i int) (string, events) {
		if i == n {
			return "wren", events{friendapi.UserCreated{UserID: "wren", Name: planted}}
		}
		return fan(i), events{friendapi.UserCreated{UserID: fan(i), Name: "Demo"}, friendapi.FriendAdded{UserID: fan(i), FriendID: "wren"}}
	})
	fill(t, open(t, "chirp"), "chirp", n, func(i int) (string, events) {
		return chirpapi.Key("wren", uuidOf(i)), events{chirpapi.ChirpPosted{UserID: "wren", UUID: uuidOf(i), Message: planted, Timestamp: now}}
	})
	fill(t, open(t, "like"), "like", n, func(i int) (string, events) {
		return chirpapi.Key(fan(i), uuidOf(i)), events{likeapi.ChirpLiked{UserID: fan(i), UUID: uuidOf(i), LikerID: "wren", Likes: 1}}
	})
	return startFlock(t, open)
}

// census counts a log's events by type, and those that have the planted text.
func census(t testing.TB, server *kittest.Server) map[string]int {
	counts, done := map[string]int{}, errors.New("done")
	heads, err := server.Service.Log.Heads(t.Context())
	var at eventstore.Cursor
	if err == nil {
		err = server.Service.Log.Follow(t.Context(), at, func(events []eventstore.Event) error {
			for _, e := range events {
				counts[e.Type]++
				counts[planted] += strings.Count(string(e.Data), planted)
			}
			if at.Advance(events); at.Covers(heads) {
				return done
			}
			return nil
		})
	}
	if !errors.Is(err, done) {
		t.Fatal(err)
	}
	return counts
}

func (f flock) wantAllUndone(t testing.TB, n int) {
	t.Helper()
	for undone, server := range map[string]*kittest.Server{"FriendRemoved": f.friend, "ChirpDeleted": f.chirp, "ChirpUnliked": f.like} {
		if counts := census(t, server); counts[undone] != n || counts[planted] != 0 {
			t.Errorf("want %d of %s and no text, but the log has %v", n, undone, counts)
		}
	}
}

func TestErasingAnAccountOfManyPagesAndThenItsLateWrites(t *testing.T) {
	testenv.Slow(t)
	const n = 600
	f := startWithWren(t, testenv.SQLite(t), n)
	f.operator.Do("POST", "/api/operator/users/wren/erase", nil).Want(http.StatusOK)
	kittest.Eventually(t, "wren is erased", func() bool { return f.isErased("wren") })
	f.wantAllUndone(t, n)

	var parent shown
	f.chirp.As("fan0").Do("POST", "/api/chirps/fan0", map[string]string{"message": "Anyone?"}).Want(http.StatusCreated).Decode(&parent)
	path := "/api/chirps/fan0/" + parent.UUID
	f.catchUp(t)
	f.chirp.As("wren").Do("POST", "/api/chirps/wren", map[string]any{"message": planted, "replyTo": chirpapi.Ref{UserID: "fan0", UUID: parent.UUID}}).Want(http.StatusCreated)
	f.chirp.As("wren").Do("PUT", path+"/reposts/wren", nil).Want(http.StatusNoContent)
	f.like.As("wren").With("Friend-Token", f.like.Env.FriendToken("wren", "fan0", time.Now()).Token).Do("PUT", path+"/likes/wren", nil).Want(http.StatusOK)

	kittest.Eventually(t, "the late writes are undone", func() bool {
		var got shown
		f.chirp.With("Chirper-After", "head").Get(path, &got)
		return got == parent && census(t, f.chirp)[planted] == 0
	})
}

// BenchmarkErasingALargeAccount erases an account with 100,000 chirps, likes and followers, while another
// user of the same partition posts. Run it with -benchtime 1x. It takes some minutes.
func BenchmarkErasingALargeAccount(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("sqlite/", n), func(b *testing.B) { benchmarkErasing(b, testenv.SQLite(b), n) })
		b.Run(fmt.Sprint("cassandra/", n), func(b *testing.B) { benchmarkErasing(b, testenv.Cassandra(testenv.CassandraURL(b)), n) })
	}
}

func benchmarkErasing(b *testing.B, open testenv.Opener, n int) {
	if b.N > 1 {
		b.Fatal("an account is erased once: add -benchtime 1x")
	}
	f := startWithWren(b, open, n)
	f.catchUp(b)
	neighbour := testenv.UniqueIn("finch", eventstore.PartitionOf("wren", f.chirp.Service.Log.Partitions()))
	ctx, cancel := context.WithTimeout(b.Context(), 20*time.Minute)
	defer cancel()
	var waits []time.Duration
	before, peak := liveHeap(), 0.0

	b.ResetTimer()
	f.operator.Do("POST", "/api/operator/users/wren/erase", nil).Want(http.StatusOK)
	for !f.isErased("wren") {
		if ctx.Err() != nil {
			b.Fatal("the erasure did not end")
		}
		sent := time.Now()
		f.chirp.As(neighbour).Do("POST", "/api/chirps/"+neighbour, map[string]string{"message": "Still here."}).Want(http.StatusCreated)
		waits, peak = append(waits, time.Since(sent)), max(peak, liveHeap())
		time.Sleep(50 * time.Millisecond)
	}
	b.StopTimer()

	f.wantAllUndone(b, n)
	slices.Sort(waits)
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(peak, "MB-peak")
	b.ReportMetric(waits[len(waits)/2].Seconds()*1e3, "post-p50-ms")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1e3, "post-p99-ms")
}

// liveHeap is what the last collection found in use, in MB, for all four services together.
func liveHeap() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / 1e6
}
