package check

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// export begins at a second. Its backup has all that the scene has so far.
func (s *scene) export(log, second int) *history.Restore {
	r := &history.Restore{Log: s.logs[log].Name, Exported: time.Duration(second) * time.Second, Backup: clone(s.logs[log])}
	r.Backup.Commands = map[string]bool{}
	for _, op := range s.Writes() {
		r.Backup.Commands[op.User+":"+op.Key] = true
	}
	return r
}

func (s *scene) restore(log, second int, r *history.Restore) {
	r.Down, r.Abandoned, s.logs[log] = time.Duration(second)*time.Second, s.logs[log], clone(r.Backup)
	s.Restores = append(s.Restores, r)
}

func clone(log history.Log) history.Log {
	log.Events, log.Heads = slices.Clone(log.Events), maps.Clone(log.Heads)
	return log
}

// fork has a like at 1 s, an export at 10 s, an unlike at 11 s, and at 20 s a restore that loses the unlike.
func (s *scene) fork() (kept, lost *history.Op) {
	s.logged("ChirpLiked")
	kept = s.op(history.Like, "finch", chirp, acked(1, 1, 1))
	backup := s.export(1, 10)
	s.logged("ChirpUnliked")
	lost = s.op(history.Unlike, "finch", chirp, acked(11, 2, 0))
	s.restore(1, 20, backup)
	return kept, lost
}

func again(op *history.Op, try history.Try) { op.Tries = append(op.Tries, try) }

func TestWritesAroundARestore(t *testing.T) {
	cases{
		"lost after the export began": {func(s *scene) { s.fork() }, ""},
		"lost, and sent again": {func(s *scene) {
			_, lost := s.fork()
			s.like(acked(21, 1, 1))
			s.logged("ChirpUnliked")
			again(lost, acked(22, 2, 0))
		}, ""},
		"lost, and an earlier try arrives late": {func(s *scene) {
			_, lost := s.fork()
			lost.Tries = slices.Insert(lost.Tries, 0, failed(9, history.Unknown))
			s.logged("ChirpUnliked")
		}, ""},
		"lost, and back unasked": {func(s *scene) { s.fork(); s.logged("ChirpUnliked") }, "nobody asked"},
		"kept, and repeated":     {func(s *scene) { kept, _ := s.fork(); again(kept, acked(21, 1, 1)) }, ""},
		"kept, and decided afresh": {func(s *scene) {
			kept, _ := s.fork()
			s.logged("ChirpUnliked", "ChirpLiked")
			s.unlike(acked(21, 2, 0))
			again(kept, acked(22, 3, 1))
		}, "it took effect twice"},
		"lost before the export began": {func(s *scene) { s.fork(); s.Restores[0].Exported = 12 * time.Second }, "(finch unlike wren/1): it was acknowledged at like:0:2"},
		"a no-op that the backup lacks": {func(s *scene) {
			s.fork()
			s.like(acked(5, 1, 1))
		}, "it was acknowledged before the export of 10.00 s began"},
		"lost after the restore": {func(s *scene) { s.fork(); s.unlike(acked(21, 2, 0)) }, "at 21.00 s (finch unlike wren/1): it was acknowledged at like:0:2"},
		"lost from another log":  {func(s *scene) { s.fork(); s.op(history.Follow, "wren", "finch", acked(12, 2, 0)) }, "(wren follow finch)"},
		"lost before the restore could lose it": {func(s *scene) {
			s.fork()
			s.like(acked(12, 3, 1))
		}, "at 12.00 s (finch like wren/1): it was acknowledged at like:0:3"},
		"in the backup, and lost": {func(s *scene) {
			s.fork()
			s.Restores[0].Exported, s.logs[1].Events, s.logs[1].Heads[0] = time.Second, nil, 0
		}, "(finch like wren/1): it was acknowledged at like:0:1"},
		"a response from the lost history": {func(s *scene) {
			s.fork()
			s.event(1, "ChirpLiked", chirp, history.Data{LikerID: "wren"})
			s.op(history.Like, "wren", chirp, acked(21, 2, 1))
		}, "no order of the operations"},
		"a wrong response that was lost":         {func(s *scene) { _, lost := s.fork(); lost.Tries[0].Response.Likes = 1 }, "no order of the operations"},
		"a restore that did nothing":             {func(s *scene) { s.fork(); s.logs[1] = s.Restores[0].Abandoned; s.unlike(failed(2, history.Unknown)) }, "outlived the restore"},
		"a backup that is not what was restored": {func(s *scene) { s.fork(); s.Restores[0].Backup.Events[0].Data.Likes = 7 }, "that the log did not have there"},
		"an id used twice": {func(s *scene) {
			s.fork()
			s.logged("ChirpUnliked")
			s.unlike(acked(21, 2, 0))
			s.logs[1].Events[1].ID = s.Restores[0].Abandoned.Events[1].ID
		}, "names two events"},
	}.run(t, func(s *scene) Result {
		results := []Result{Once(&s.History, s.logs), Restores(&s.History, s.logs), Linearizable(&s.History, time.Minute), Responses(&s.History)}
		if first := First(results); first != nil {
			return *first
		}
		return Result{}
	})
}

func TestMarkingMoreThanARestoredInboxHas(t *testing.T) {
	marked := func(upTo int64) func(*scene) {
		return func(s *scene) {
			for id := range int64(2) {
				s.event(2, "Notified", "wren", history.Data{UserID: "wren", ID: id + 1})
			}
			place := s.event(2, "NotificationsRead", "wren", history.Data{UserID: "wren", UpTo: upTo})
			s.op(history.MarkRead, "wren", "", history.Try{Outcome: history.Done, Offset: place}).Text = "5"
		}
	}
	cases{"all of it": {marked(2), ""}, "less": {marked(1), "its event is not there"}}.run(t, func(s *scene) Result { return Once(&s.History, s.logs) })
}

func TestReadersAroundARestore(t *testing.T) {
	// The events are 1 and 2 before the restore, and 1, 12 and 13 after it. A session is its second, the offset that
	// it resumes after, and the events that it gets. With none, it is told that the log has forked.
	reads := func(sessions ...[]int) func(*scene) {
		return func(s *scene) {
			s.fork()
			s.logged("ChirpUnliked", "ChirpLiked")
			events := map[int]history.Event{1: s.logs[1].Events[0], 2: s.Restores[0].Abandoned.Events[1], 12: s.logs[1].Events[1], 13: s.logs[1].Events[2]}
			s.Readers = []*history.Reader{{Name: "reader", Log: "like"}}
			for _, numbers := range sessions {
				at := time.Duration(numbers[0]) * time.Second
				session := history.Session{Start: at, End: at, After: map[int]int64{0: int64(numbers[1])}}
				for _, n := range numbers[2:] {
					session.Seen = append(session.Seen, events[n].Seen())
				}
				if session.Seen == nil {
					session.Refusal, session.Forked = fmt.Sprint("diverged at ", numbers[1]), true
				}
				s.Readers[0].Sessions = append(s.Readers[0].Sessions, session)
			}
		}
	}
	cases{
		"told, and starts over":        {reads([]int{12, 0, 1, 2}, []int{21, 2}, []int{22, 0, 1, 12, 13}), ""},
		"resumes from before the fork": {reads([]int{12, 0, 1, 2}, []int{21, 1, 12, 13}), ""},
		"not told":                     {reads([]int{12, 0, 1, 2}, []int{21, 2, 13}), "was carried across a restore"},
		"carried on one connection":    {reads([]int{12, 0, 1, 2, 13}), "was carried across a restore"},
		"told with nothing lost":       {reads([]int{12, 0, 1, 2}, []int{21, 1}, []int{22, 0, 1, 12, 13}), "could not resume from 0:1"},
		"told before the restore":      {reads([]int{12, 0, 1, 2}, []int{13, 2}, []int{22, 0, 1, 12, 13}), "could not resume from 0:2"},
		"gets a lost event afterwards": {reads([]int{21, 0, 1, 2}), "an event at 0:2 that the log does not have"},
		"stays in the lost history":    {reads([]int{12, 0, 1, 2}), "came only to 0:1 of 0:3"},
	}.run(t, func(s *scene) Result { return Streams(&s.History, s.logs) })
}

func TestNotificationsOfALostEvent(t *testing.T) {
	notified := func(times int64) func(*scene) {
		return func(s *scene) {
			backup := s.export(1, 10)
			s.logged("ChirpLiked")
			s.restore(1, 20, backup)
			for i := range times {
				s.event(2, "Notified", "wren", history.Data{UserID: "wren", ID: i + 1, Kind: "like", ActorID: "finch", Chirp: chirp})
			}
		}
	}
	cases{"none": {notified(0), ""}, "one": {notified(1), ""}, "two": {notified(2), "2 times"}}.run(t, func(s *scene) Result { return Notifications(&s.History, s.logs) })
}

func TestAFeedNamesALostAccountByItsID(t *testing.T) {
	s := newScene()
	s.event(chirpLog, "ChirpPosted", "lost/1", history.Data{UserID: "lost", Message: "a"})
	if got := fold(s.logs).chirpItem("wren", true, "lost/1").Name; got != "lost" {
		t.Errorf("the name is %q", got)
	}
}
