package friend

import (
	"cmp"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

var (
	accountSuspended   = kit.NewProblem("account_suspended", http.StatusForbidden)
	accountDeactivated = kit.NewProblem("account_deactivated", http.StatusForbidden)
	accountErased      = kit.NewProblem("account_erased", http.StatusConflict)
)

func (u user) state() friendapi.State { return cmp.Or(u.Standing.State, friendapi.Active) }

func (u user) isGone() bool { return u.state() == friendapi.Erasing || u.state() == friendapi.Erased }

// isShown reports whether others can tell that there is such a user.
func (u user) isShown() bool { return u.UserID != "" && u.state() == friendapi.Active }

// checkActive refuses a command that was on its way when the account's tokens ended. The refusal is not
// stored, so the same request works once the account is back.
func (u user) checkActive() error {
	switch u.state() {
	case friendapi.Active:
		return nil
	case friendapi.Suspended:
		return accountSuspended.Errorf("the account %s is suspended", u.UserID)
	case friendapi.Deactivated:
		return accountDeactivated.Errorf("the account %s was deleted, and can be reactivated until %s", u.UserID, u.Standing.EraseAt.Format("2 January 2006, 15:04 MST"))
	}
	return accountErased.Errorf("the account %s was deleted for good", u.UserID)
}

// suspend suspends an account or, with false, ends that. A grace period runs on through both, so an
// operator neither delays a deletion nor undoes one.
func suspend(id string, suspended bool, now time.Time) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		switch eraseAt := u.Standing.EraseAt; {
		case u.UserID == "":
			return false, nil, noSuchUser(id)
		case u.isGone():
			return false, nil, u.checkActive()
		case suspended == (u.state() == friendapi.Suspended):
			return false, nil, nil
		case suspended:
			return true, append(u.become(friendapi.Suspended, eraseAt), u.endAllTokens(friendapi.AccountSuspended, now)), nil
		case !eraseAt.IsZero():
			return true, u.become(friendapi.Deactivated, eraseAt), nil
		}
		return true, u.become(friendapi.Active, time.Time{}), nil
	}
}
