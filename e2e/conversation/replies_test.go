package conversation_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp"
)

func TestAReplyNeedsAParentThatWasOncePosted(t *testing.T) {
	s := newScene(t)
	root := s.post("wren", "root")
	s.tryPost("finch", "to nothing", &Ref{"wren", uuid.NewString()}).WantProblem(http.StatusNotFound, "not_found")
	s.tryPost("finch", "to another author's uuid", &Ref{"robin", root.UUID}).WantProblem(http.StatusNotFound, "not_found")
	s.tryPost("finch", "to half a name", &Ref{UserID: "wren"}).WantProblem(http.StatusBadRequest, "invalid_request")
	s.reply("finch", "as people type", Ref{" @Wren ", strings.ToUpper(root.UUID)})
	s.remove(root)
	s.reply("finch", "after the delete", root)
	want(t, "the replies", texts(get[[]Chirp](as(s.chirp, ""), root.path()+"/replies")...), "as people type", "after the delete")
}

func TestARepeatedReplyIsOneReplyEvenAfterABlock(t *testing.T) {
	s := newScene(t)
	root, other := s.post("wren", "root"), s.post("wren", "other")
	body := JSON{"uuid": uuid.NewString(), "message": "again", "replyTo": root}
	send := func() kittest.Response { return s.chirp.As("finch").Do("POST", "/api/chirps/finch", body) }
	first := send().Want(http.StatusCreated)
	s.block("wren", "finch")
	want(t, "the repeat's response", []string{string(send().Body)}, string(first.Body))
	want(t, "the count", []int{get[Chirp](as(s.chirp, ""), root.path()).Replies}, 1)
	body["replyTo"] = other
	send().WantProblem(http.StatusConflict, "chirp_exists")
}

func TestTheParentsAuthorIsNotifiedOnce(t *testing.T) {
	s := newScene(t)
	root := s.post("wren", "root")
	s.reply("finch", "@wren and @robin, look", root)
	s.reply("wren", "to myself", root)
	want(t, "wren's", s.notifications("wren"), "reply finch")
	want(t, "robin's", s.notifications("robin"), "mention finch")
}

// countingStore counts the rows that are read from tables of chirps, which the projections only write.
type countingStore struct {
	eventstore.Store
	rows *atomic.Int64
}

func (s countingStore) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	rows, err := s.Store.Scan(ctx, table, keys, r)
	if slices.Contains([]string{"chirps", "replies", "tallies"}, table.Name) {
		s.rows.Add(int64(len(rows)))
	}
	return rows, err
}

func TestALongThreadReadsNoMoreRowsThanAShortOne(t *testing.T) {
	const length = 200
	var rows atomic.Int64
	s := scene{t: t, chirp: kittest.Start(t, "chirp", func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		env.Store = countingStore{env.Store, &rows}
		return chirp.New(ctx, env)
	}, eventtest.NewLog(t, "like"), eventtest.NewLog(t, "friend"))}
	root := s.post("wren", "root")
	last := root
	for i := range length {
		last = s.reply("finch", fmt.Sprint(i), last)
		s.reply(fmt.Sprint("bird", i), "beside it", root)
	}
	reader := as(s.chirp, "")
	get[[]Chirp](reader, "/api/chirps/wren") // It waits for the projection.

	rows.Store(0)
	thread := get[Thread](reader, last.path()+"/thread?limit=2")
	want(t, "the thread", texts(*thread.Root, thread.Ancestors[0], thread.Ancestors[1], thread.Chirp), "root", "197", "198", "199")
	want(t, "the count", []int{get[Chirp](reader, root.path()).Replies}, length+1)
	want(t, "the first replies", texts(get[[]Chirp](reader, root.path()+"/replies?limit=2")...), "0", "beside it")
	if rows.Load() > 25 {
		t.Errorf("that took %d rows", rows.Load())
	}
}

func TestAnOperatorMayDeleteAnyChirp(t *testing.T) {
	s := newScene(t)
	root := s.post("wren", "root")
	reply := s.reply("finch", "spam", root)
	with := func(scope token.Scope) kittest.Client {
		return s.chirp.With("Authorization", "Bearer "+s.chirp.Env.Keys.Scoped(scope, time.Hour))
	}
	s.chirp.Do("DELETE", reply.path(), nil).WantProblem(http.StatusUnauthorized, "unauthorized")
	s.chirp.As("wren").Do("DELETE", reply.path(), nil).WantProblem(http.StatusForbidden, "forbidden")
	with(token.Streams).Do("DELETE", reply.path(), nil).WantProblem(http.StatusUnauthorized, "unauthorized")
	with(token.Operator).Do("POST", "/api/chirps/wren", JSON{"message": "not mine"}).WantProblem(http.StatusUnauthorized, "unauthorized")
	with(token.Operator).Do("DELETE", reply.path(), nil).Want(http.StatusOK)
	want(t, "the count", []int{get[Chirp](as(s.chirp, ""), root.path()).Replies}, 0)
}

func TestAClientOfTheFirstReleaseSeesRepliesAsChirpsAndNoReposts(t *testing.T) {
	s := newScene(t)
	s.follow("wren", "finch")
	page := s.open("wren", JSON{})
	stranger := s.post("robin", "by a stranger")
	own := s.post("finch", "by a friend")
	s.repost("finch", stranger)
	s.repost("finch", own)
	s.reply("finch", "an answer", stranger)
	s.reply("robin", "a stranger's answer", own)
	want(t, "the frames", page.until(s.post("finch", "the end")), "chirp by a friend", "chirp an answer")

	feed := get[[]JSON](as(s.activity, "wren"), "/api/activity/wren/feed")
	want(t, "the feed", texts(s.feed("wren", "")...), "the end", "an answer", "by a friend")
	for _, c := range feed {
		for _, added := range []string{"replyTo", "root", "replies", "reposts", "reposted", "countsVersion"} {
			delete(c, added)
		}
		want(t, "the other fields", slices.Sorted(maps.Keys(c)), "hashtags", "liked", "likes", "mentions", "message", "name", "timestamp", "urls", "userId", "uuid")
	}
}
