package check

import (
	"cmp"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// acknowledged adds a write that was acknowledged at a place.
func (s *scene) acknowledged(kind history.Kind, user, target, place string) *history.Op {
	return s.op(kind, user, target, history.Try{Outcome: history.Done, Status: 200, Offset: place})
}

func firstOf(results ...Result) Result { return *cmp.Or(First(results), new(Result)) }

func TestTimers(t *testing.T) {
	// The scene's events are a second apart, so the first after this one is at second 4.
	schedule := func(s *scene, second int64) string {
		place := s.event(chirpLog, "ChirpScheduled", chirp, history.Data{UserID: "wren"})
		op := s.acknowledged(history.Schedule, "wren", chirp, place)
		op.Text, op.At = "later", time.Unix(second, 0)
		return place
	}
	post := func(s *scene, text string) string {
		return s.event(chirpLog, "ChirpPosted", chirp, history.Data{UserID: "wren", Message: text})
	}
	cancel := func(s *scene) {
		s.acknowledged(history.Cancel, "wren", chirp, s.event(chirpLog, "ChirpUnscheduled", chirp, history.Data{UserID: "wren", EraseAt: time.Unix(9, 0)}))
	}
	cases{
		"on time":                  {func(s *scene) { schedule(s, 4); post(s, "later") }, ""},
		"cancelled":                {func(s *scene) { schedule(s, 4); cancel(s) }, ""},
		"cancelled too late":       {func(s *scene) { schedule(s, 4); post(s, "later"); s.op(history.Cancel, "wren", chirp, got(5, 409)) }, ""},
		"early":                    {func(s *scene) { schedule(s, 5); post(s, "later") }, "posted 1s early"},
		"twice":                    {func(s *scene) { schedule(s, 4); post(s, "later"); post(s, "later") }, "posted 2 times"},
		"never":                    {func(s *scene) { schedule(s, 4) }, "neither posted nor cancelled"},
		"another text":             {func(s *scene) { schedule(s, 4); post(s, "sooner") }, `posted as "sooner"`},
		"cancelled, and posted":    {func(s *scene) { schedule(s, 4); cancel(s); post(s, "later") }, "both cancelled and posted"},
		"a cancel that is untrue":  {func(s *scene) { schedule(s, 4); s.acknowledged(history.Cancel, "wren", chirp, post(s, "later")) }, "its event is not there"},
		"a refusal that is untrue": {func(s *scene) { schedule(s, 4); cancel(s); s.op(history.Cancel, "wren", chirp, got(5, 409)) }, "the log has no such chirp"},
		"posted again after a restore": {func(s *scene) {
			schedule(s, 4)
			backup := s.export(chirpLog, 10)
			post(s, "later")
			s.restore(chirpLog, 20, backup)
			post(s, "later")
		}, ""},
	}.run(t, func(s *scene) Result { return firstOf(Once(&s.History, s.logs), Timers(&s.History, s.logs)) })
}
