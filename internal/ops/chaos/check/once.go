package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// An effect is what a write asks for, and what an event says was done.
type effect struct {
	kind               history.Kind
	user, target, text string
}

func effectAskedBy(op *history.Op) effect { return effect{op.Kind, op.User, op.Target, op.Text} }

// effectOf has no kind for an event that no user asks for.
func effectOf(e history.Event) effect {
	switch d := e.Data; e.Type {
	case "UserCreated":
		return effect{history.SignUp, d.UserID, "", d.Name}
	case "ProfileChanged":
		return effect{history.Edit, d.UserID, "", d.Name}
	case "FriendAdded":
		return effect{history.Follow, d.UserID, d.FriendID, ""}
	case "FriendRemoved":
		return effect{history.Unfollow, d.UserID, d.FriendID, ""}
	case "ChirpPosted":
		return effect{history.Post, d.UserID, "", d.Message}
	case "ChirpDeleted":
		return effect{history.Delete, d.UserID, e.Key, ""}
	case "ChirpLiked":
		return effect{history.Like, d.LikerID, e.Key, ""}
	case "ChirpUnliked":
		return effect{history.Unlike, d.LikerID, e.Key, ""}
	case "NotificationsRead":
		return effect{history.MarkRead, d.UserID, "", strconv.FormatInt(d.UpTo, 10)}
	}
	return effect{}
}

// cell identifies the value that an effect sets, such as whether a user likes a chirp.
func (e effect) cell() effect {
	switch e.kind {
	case history.Unfollow:
		e.kind = history.Follow
	case history.Unlike:
		e.kind = history.Like
	}
	e.text = ""
	return e
}

// Once checks that each write took effect exactly once. An acknowledged write names an offset. Its event
// must be there, unless the events up to there make it a no-op. In turn, every event of the run's users
// must come from a write of its own that was not refused.
func Once(h *history.History, logs []history.Log) Result {
	r := Result{Name: "once", Claim: "every acknowledged write is in the log exactly once, and no refused one is", Unit: "writes"}
	own, writes := h.Own(), h.Writes()
	places, cells, heads := map[string]history.Event{}, map[effect][]history.Event{}, map[string]map[int]int64{}
	var events []history.Event
	for _, log := range logs {
		heads[log.Name] = log.Heads
		for _, e := range log.Events {
			if did := effectOf(e); own[did.user] {
				places[e.Place()], cells[did.cell()], events = e, append(cells[did.cell()], e), append(events, e)
			}
		}
	}

	claimed, byEffect := map[string]bool{}, map[effect][]*history.Op{}
	for _, op := range writes {
		r.Checked++
		byEffect[effectAskedBy(op)] = append(byEffect[effectAskedBy(op)], op)
		result := op.Result()
		if result.Outcome != history.Done {
			continue
		}
		var at history.Event
		_, err := fmt.Sscan(strings.ReplaceAll(result.Offset, ":", " "), &at.Log, &at.Partition, &at.Offset)
		switch e, found := places[result.Offset]; {
		case err != nil:
			r.Fail(op, "it was acknowledged with the offset %q", result.Offset)
		case found && effectOf(e) == effectAskedBy(op):
			claimed[result.Offset] = true
		case at.Offset > heads[at.Log][at.Partition]:
			r.Fail(op, "it was acknowledged at %s, and that partition ends at %d", result.Offset, heads[at.Log][at.Partition])
		case !isNoOp(effectAskedBy(op), cells[effectAskedBy(op).cell()], at.Offset):
			r.Fail(op, "it was acknowledged at %s, and its event is not there", result.Offset)
		}
	}

	for _, e := range events {
		if !claimed[e.Place()] {
			explain(&r, e, byEffect)
		}
	}
	return r
}

// isNoOp reports whether a cell's events up to an offset leave nothing for a write to do.
func isNoOp(want effect, cell []history.Event, offset int64) bool {
	var last history.Event
	for _, e := range cell {
		if e.Offset <= offset {
			last = e
		}
	}
	switch want.kind {
	case history.Follow, history.Like:
		return effectOf(last) == want
	case history.Unfollow, history.Unlike:
		return effectOf(last) == want || last.Type == ""
	case history.MarkRead:
		upTo, _ := strconv.ParseInt(want.text, 10, 64)
		return last.Data.UpTo >= upTo
	}
	return false
}

// explain takes an event that no acknowledgement names. It must come from a write of unknown outcome.
func explain(r *Result, e history.Event, byEffect map[effect][]*history.Op) {
	ops := byEffect[effectOf(e)]
	if i := slices.IndexFunc(ops, func(op *history.Op) bool { return op.Result().Outcome == history.Unknown }); i >= 0 {
		byEffect[effectOf(e)] = slices.Delete(ops, i, i+1)
		return
	}
	// Many writes may ask for the same like or follow. The suspect is one that was refused or sent twice.
	switch i := slices.IndexFunc(ops, func(op *history.Op) bool { return op.Result().Outcome != history.Done }); {
	case i >= 0:
		r.Fail(ops[i], "it was refused, and %s at %s belongs to no other write", e.Type, e.Place())
	case len(ops) > 0:
		i = max(0, slices.IndexFunc(ops, func(op *history.Op) bool { return len(op.Tries) > 1 }))
		r.Fail(ops[i], "it took effect twice: %s at %s belongs to no other write", e.Type, e.Place())
	default:
		r.Fail(nil, "nobody asked for the %s of %s at %s", e.Type, e.Key, e.Place())
	}
}
