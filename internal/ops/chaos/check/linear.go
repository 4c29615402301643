package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// An entity is the state of a user or of a chirp's likes. It is a plain value, so porcupine can compare it.
type entity struct {
	name string // of a user; empty until they sign up
	set  uint64 // a user's friends or a chirp's likers, by their place in History.Users
	size int
}

func (e entity) with(bit uint64, member bool) entity {
	if was := e.set&bit != 0; member && !was {
		e.set, e.size = e.set|bit, e.size+1
	} else if !member && was {
		e.set, e.size = e.set&^bit, e.size-1
	}
	return e
}

// model is what one machine with no faults would do. It leaves out the follows that can end unasked.
func model(users []string, lasts func(user, friend string) bool) porcupine.Model {
	bit := func(user string) uint64 { return 1 << (slices.Index(users, user) + 1) }
	shows := func(e entity, user string, response history.Response) bool {
		shown := entity{name: response.Name}
		friends := slices.DeleteFunc(slices.Clone(response.Friends), func(friend string) bool { return !lasts(user, friend) })
		for _, friend := range friends {
			shown = shown.with(bit(friend), true)
		}
		return shown == e && len(friends) == e.size
	}
	return porcupine.Model{
		Init: func() any { return entity{} },
		Step: func(state, input, output any) (bool, any) {
			e, op, result := state.(entity), input.(*history.Op), output.(history.Try)
			var fits bool
			switch succeeded := result.Outcome == history.Done; op.Kind {
			case history.SignUp:
				fits = succeeded == (e.name == "")
				e.name = cmp.Or(e.name, op.Text)
			case history.Edit:
				e.name = op.Text
				fits = succeeded && shows(e, op.User, result.Response)
			case history.ReadUser:
				fits = succeeded == (e.name != "") && shows(e, op.User, result.Response)
			case history.Follow, history.Unfollow:
				e, fits = e.with(bit(op.Target), op.Kind == history.Follow), succeeded
			default:
				e = e.with(bit(op.User), op.Kind == history.Like)
				fits = succeeded && result.Response.Likes == e.size
			}
			return fits || result.Outcome == history.Unknown, e
		},
	}
}

// entities sorts operations by what they act on. A write counts from its first try that may have arrived
// until its response, and for ever if there was none. What was refused can't have had an effect.
func entities(ops []*history.Op, leavers map[string]bool, lasts func(user, friend string) bool) map[string][]porcupine.Operation {
	all := map[string][]porcupine.Operation{}
	for _, op := range ops {
		name, result := "user "+op.User, op.Result()
		switch kind := cmp.Or(undoes[op.Kind], op.Kind); {
		case kind == history.Like && !leavers[op.User]: // Leavers like a chirp that nobody else does.
			name = "the likes of " + op.Target
		case kind == history.Follow && lasts(op.User, op.Target), kind == history.SignUp, kind == history.Edit, kind == history.ReadUser:
		default:
			continue
		}
		end := int64(result.End)
		if result.Outcome == history.Unknown && op.Key != "" {
			end = math.MaxInt64
		} else if !result.Outcome.Definite() {
			continue
		}
		first := op.Tries[slices.IndexFunc(op.Tries, func(t history.Try) bool { return t.Outcome != history.Refused })]
		all[name] = append(all[name], porcupine.Operation{Input: op, Call: int64(first.Start), Output: result, Return: end})
	}
	return all
}

// Linearizable looks for an order of each entity's operations that agrees with their responses and with
// real time. An entity that is undecided when the time is up counts as a violation.
func Linearizable(h *history.History, limit time.Duration) Result {
	r := Result{Name: "linearizable", Claim: "sign-ups, edits, follows and likes are linearizable for each entity", Unit: "entities"}
	checked, deadline := map[string]bool{}, time.Now().Add(limit)
	leavers, foes := leaversOf(h), foesOf(h)
	lasts := func(user, friend string) bool {
		return !leavers[user] && !leavers[friend] && !foes[pairOf(user, friend)]
	}
	for _, branch := range h.Branches() {
		all := entities(branch.Ops, leavers, lasts)
		checkEntities(&r, model(h.Users, lasts), all, deadline)
		for name := range all {
			checked[name] = true
		}
	}
	r.Checked = len(checked)
	return r
}

func checkEntities(r *Result, rules porcupine.Model, all map[string][]porcupine.Operation, deadline time.Time) {
	for _, name := range slices.SortedFunc(maps.Keys(all), func(a, b string) int { return cmp.Or(len(all[a])-len(all[b]), strings.Compare(a, b)) }) {
		verdict, info := porcupine.CheckOperationsVerbose(rules, all[name], max(time.Until(deadline), time.Nanosecond))
		switch verdict {
		case porcupine.Illegal:
			op := firstUnexplained(all[name], info)
			r.Fail(op, "no order of the operations on %s gives its response, %d %s", name, op.Result().Status, describe(op.Result().Response))
		case porcupine.Unknown:
			r.Fail(nil, "the %d operations on %s could not be checked in time: try a shorter run", len(all[name]), name)
		}
	}
}

// firstUnexplained returns the earliest completed operation that the longest valid order leaves out.
func firstUnexplained(ops []porcupine.Operation, info porcupine.LinearizationInfo) *history.Op {
	fits := map[any]bool{}
	if orders := info.PartialLinearizationsOperations()[0]; len(orders) > 0 {
		for _, op := range slices.MaxFunc(orders, func(a, b []porcupine.Operation) int { return len(a) - len(b) }) {
			fits[op.Input] = true
		}
	}
	left := slices.DeleteFunc(slices.Clone(ops), func(op porcupine.Operation) bool { return fits[op.Input] })
	return slices.MinFunc(left, func(a, b porcupine.Operation) int { return cmp.Compare(a.Return, b.Return) }).Input.(*history.Op)
}

func describe(response history.Response) string {
	content, _ := json.Marshal(response) // It came from JSON.
	return string(content)
}
