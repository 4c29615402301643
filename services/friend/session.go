package friend

import (
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// maxSessions is for each user. One more sign-in ends the oldest.
const maxSessions = 50

// An arrival is a request that is to get a new session.
type arrival struct {
	session    sessionStarted // but for its serial
	reactivate bool
	now        time.Time
}

// signIn is told which hash the password matched. A sign-in that races a change of password either comes
// first and is ended by it, or comes second and is refused.
func signIn(matched string, a arrival) eventstore.Decision[user, kit.Session] {
	return func(u user) (kit.Session, []eventstore.Payload, error) {
		if u.PasswordHash != matched {
			return kit.Session{}, nil, errWrongPassword
		}
		events, err := admit(u, a.reactivate)
		if err != nil {
			return kit.Session{}, nil, err
		}
		if live := u.liveSessions(a.now); len(live) >= maxSessions {
			events = append(events, u.endListed(live[0].Serial))
		}
		a.session.Serial = max(a.now.UnixMilli(), u.LastSerial+1)
		return u.session(a.session.Serial), append(events, a.session), nil
	}
}

// setPassword ends every token, and starts a session for whoever set it.
func setPassword(u user, hash string, a arrival) (kit.Session, []eventstore.Payload, error) {
	events, err := admit(u, a.reactivate)
	if err != nil {
		return kit.Session{}, nil, err
	}
	ended := u.endAllTokens(friendapi.PasswordChanged, a.now)
	a.session.Serial = ended.Last + 1
	return u.session(a.session.Serial), append(events, passwordSet{hash}, ended, a.session), nil
}

// changePassword is told which hash the current password matched.
func changePassword(matched, hash string, a arrival) eventstore.Decision[user, kit.Session] {
	return func(u user) (kit.Session, []eventstore.Payload, error) {
		if u.PasswordHash != matched {
			return kit.Session{}, nil, errWrongPassword
		}
		return setPassword(u, hash, a)
	}
}

// endSession answers whether anything changed. The asker's own session may be in no list: its token is of
// the first release, or a restore lost its sign-in.
func endSession(asker kit.Session, serial int64) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		switch {
		case !u.owns(asker):
			return false, nil, errAccountLost
		case u.indexOf(serial) >= 0:
			return true, []eventstore.Payload{u.endListed(serial)}, nil
		case serial == asker.Serial:
			return true, []eventstore.Payload{u.end(serial, serial, friendapi.SignedOut)}, nil
		}
		return false, nil, nil
	}
}

// endOtherSessions ends those that are in no list too.
func endOtherSessions(asker kit.Session, now time.Time) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if !u.owns(asker) {
			return false, nil, errAccountLost
		}
		events := []eventstore.Payload{u.end(0, asker.Serial-1, friendapi.SignedOut)}
		if last := max(now.UnixMilli(), u.LastSerial); last > asker.Serial {
			events = append(events, u.end(asker.Serial+1, last, friendapi.SignedOut))
		}
		return true, events, nil
	}
}

// endAllTokens goes by the clock as well as by the last serial, which covers the sign-ins that a restore lost.
func (u user) endAllTokens(reason friendapi.Reason, now time.Time) friendapi.TokensEnded {
	return u.end(0, max(now.UnixMilli(), u.LastSerial), reason)
}

// endListed ends all serials between a session's neighbours. That takes in the sessions that were ended there
// before, so a gateway holds one range for each gap in the list, however often a user signs in and out.
func (u user) endListed(serial int64) friendapi.TokensEnded {
	i, first, last := u.indexOf(serial), u.FirstSerial, u.LastSerial
	if i > 0 {
		first = u.Sessions[i-1].Serial + 1
	}
	if i+1 < len(u.Sessions) {
		last = u.Sessions[i+1].Serial - 1
	}
	return u.end(first, last, friendapi.SignedOut)
}

func (u user) end(first, last int64, reason friendapi.Reason) friendapi.TokensEnded {
	return friendapi.TokensEnded{UserID: u.UserID, First: first, Last: last, Reason: reason, Until: u.session(last).Expires()}
}

func (u user) session(serial int64) kit.Session {
	return kit.Session{User: u.UserID, Serial: serial, Account: u.Account}
}

func (u user) owns(s kit.Session) bool { return u.UserID != "" && s.Belongs(u.Account) }

func (c credentials) indexOf(serial int64) int {
	return slices.IndexFunc(c.Sessions, func(s sessionStarted) bool { return s.Serial == serial })
}
