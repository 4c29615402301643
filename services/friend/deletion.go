package friend

import (
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// This file is the saga that deletes an account. It is part of the user's entity, so of a reactivation and
// the end of the grace period, one comes first and the other sees it.
//
//	active ── deactivate ─→ deactivated ── grace period ─→ erasing: originals ─→ copies ─→ erased
//	   ↑───── reactivate ───────┘
//
// The grace period only hides the account, so showing it again is all the compensation that is needed.
// From "erasing" on there is no way back, and each step is waited for until every participant has done it.

// standing is what has become of an account: the saga's state.
type standing struct {
	State     friendapi.State            `json:"state,omitempty"`     // empty until it first changes
	EraseAt   time.Time                  `json:"eraseAt,omitzero"`    // during the grace period
	Request   friendapi.ErasureRequested `json:"request,omitzero"`    // the latest
	Confirmed []string                   `json:"confirmed,omitempty"` // the participants that have answered it
	Forgotten bool                       `json:"forgotten,omitempty"` // this entity has been redacted
}

func (s standing) apply(event eventstore.Payload) standing {
	switch e := event.(type) {
	case friendapi.AccountStateChanged:
		s.State, s.EraseAt = e.State, e.EraseAt
	case friendapi.ErasureRequested:
		s.Request, s.Confirmed = e, nil
	case friendapi.ErasureConfirmed:
		s.Confirmed = append(s.Confirmed, e.Participant)
	case friendapi.UserErased:
		s.Forgotten = true
	}
	return s
}

// deactivate starts the grace period, and answers with its end. A suspension stays in force.
func deactivate(now, eraseAt time.Time) eventstore.Decision[user, time.Time] {
	return func(u user) (time.Time, []eventstore.Payload, error) {
		switch {
		case u.isGone():
			return time.Time{}, nil, u.checkActive()
		case !u.Standing.EraseAt.IsZero():
			return u.Standing.EraseAt, nil, nil
		case u.state() == friendapi.Suspended:
			return eraseAt, u.become(friendapi.Suspended, eraseAt), nil
		}
		return eraseAt, append(u.become(friendapi.Deactivated, eraseAt), u.endAllTokens(friendapi.AccountDeleted, now)), nil
	}
}

// admit returns what must happen before a user who knows their password is signed in, or why they can't be.
func admit(u user, reactivate bool) ([]eventstore.Payload, error) {
	switch {
	case u.isGone():
		return nil, errWrongPassword // as it will be once the hash is erased
	case u.state() == friendapi.Deactivated && reactivate:
		return u.become(friendapi.Active, time.Time{}), nil
	}
	return nil, u.checkActive()
}

// gracePeriod needs no cancelling: a reactivation clears EraseAt.
var gracePeriod = eventstore.Timer[user]{
	Name: "erase",
	Due:  func(u user) time.Time { return u.Standing.EraseAt },
	Fire: func(u user, f eventstore.Firing) []eventstore.Payload { return startErasing(u, f.Now) },
}

// startErasing is how the grace period ends, and how an operator cuts it short. For an account that is
// erased already it runs every step again, which is what a restored backup needs.
func startErasing(u user, now time.Time) []eventstore.Payload {
	return append(u.become(friendapi.Erasing, time.Time{}), u.endAllTokens(friendapi.AccountDeleted, now), u.request(friendapi.Originals, nil, now))
}

// confirm notes a participant's answer. One to an earlier request, or one that comes twice, changes nothing.
func confirm(participant string, answer friendapi.DataErased, all []string, now time.Time) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if !u.awaits(participant, answer) {
			return proceed(all, now)(u)
		}
		u.Standing.Confirmed = append(slices.Clone(u.Standing.Confirmed), participant)
		moved, next, err := proceed(all, now)(u)
		return moved, append([]eventstore.Payload{friendapi.ErasureConfirmed{UserID: u.UserID, Participant: participant}}, next...), err
	}
}

// proceed takes the next step if all the participants have done this one, and answers whether it did.
//
// Copies come second, because only then does every log hold the deletions that make its readers drop them.
// So no service needs to know who copies from it, and while one is down, only that one is waited for.
func proceed(all []string, now time.Time) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		request := u.Standing.Request
		switch {
		case u.state() != friendapi.Erasing:
			return false, nil, nil
		case len(without(request.Logs, all)) > 0: // One has been retired, and its readers would wait for it for ever.
			return true, []eventstore.Payload{u.request(friendapi.Copies, withLogs(all), now)}, nil
		case len(u.waitingFor(all)) > 0:
			return false, nil, nil
		case request.Step == friendapi.Originals:
			return true, []eventstore.Payload{u.request(friendapi.Copies, withLogs(all), now)}, nil
		}
		return true, u.become(friendapi.Erased, time.Time{}), nil
	}
}

// waitingFor returns the participants that have not answered the latest request.
func (u user) waitingFor(all []string) []string {
	if u.state() != friendapi.Erasing {
		return nil
	}
	return without(all, u.Standing.Confirmed)
}

// awaits also holds once the account is erased, for a participant that has joined since.
func (u user) awaits(participant string, answer friendapi.DataErased) bool {
	return u.isGone() && answer.RequestedAt.Equal(u.Standing.Request.RequestedAt) && !slices.Contains(u.Standing.Confirmed, participant)
}

// request is later than the one before it, even if that came from an instance whose clock is ahead.
func (u user) request(step friendapi.Step, logs []string, now time.Time) friendapi.ErasureRequested {
	at := now.UTC().Truncate(time.Microsecond)
	if last := u.Standing.Request.RequestedAt; !at.After(last) {
		at = last.Add(time.Microsecond)
	}
	return friendapi.ErasureRequested{UserID: u.UserID, Step: step, RequestedAt: at, Logs: logs}
}

func (u user) become(state friendapi.State, eraseAt time.Time) []eventstore.Payload {
	return []eventstore.Payload{friendapi.AccountStateChanged{UserID: u.UserID, State: state, EraseAt: eraseAt}}
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
