package friend

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

const resetLife = time.Hour

var errInvalidCode = kit.NewProblem("invalid_reset_code", http.StatusBadRequest).
	Errorf("this reset link is incomplete, has expired, or has been used or replaced: ask the operator for a new one")

// A resetCode is the user's id in base 32, which leads to the entity, a hyphen, and 128 random bits. So many
// can't be guessed, and a quick hash will do.
type resetCode string

var codeEncoding = base32.StdEncoding.WithPadding(base32.NoPadding)

func newResetCode(id string) resetCode {
	return resetCode(codeEncoding.EncodeToString([]byte(id)) + "-" + rand.Text())
}

// parseResetCode also takes the whole link, in any letter case.
func parseResetCode(typed string) (code resetCode, id string, err error) {
	typed = strings.ToUpper(strings.TrimSpace(typed[strings.LastIndex(typed, "#")+1:]))
	encoded, _, _ := strings.Cut(typed, "-")
	decoded, err := codeEncoding.DecodeString(encoded)
	if err == nil {
		id, err = text.UserID(string(decoded))
	}
	if err != nil {
		return "", "", errInvalidCode
	}
	return resetCode(typed), id, nil
}

func (c resetCode) hash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(c))) }

func (c resetCode) opens(reset resetRequested, now time.Time) bool {
	return reset.Hash == c.hash() && now.Before(reset.ExpiresAt)
}

// requestReset replaces any earlier link. It ends nothing: the password and the sessions last until the link is used.
func requestReset(id string, reset resetRequested) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		switch {
		case u.UserID == "":
			return false, nil, noSuchUser(id)
		case u.isGone():
			return false, nil, u.checkActive()
		case text.IsServiceID(id):
			return false, nil, kit.Invalid.Errorf("%s is a service's account, which has no password", id)
		}
		return true, []eventstore.Payload{reset}, nil
	}
}

// resetPassword uses the code up, unless it refuses.
func resetPassword(code resetCode, hash string, a arrival) eventstore.Decision[user, kit.Session] {
	return func(u user) (kit.Session, []eventstore.Payload, error) {
		if !code.opens(u.Reset, a.now) || u.isGone() {
			return kit.Session{}, nil, errInvalidCode
		}
		return setPassword(u, hash, a)
	}
}

// createResetLink is the operator's. The code is stored nowhere, so a repeat can't get the same link, and gets a
// new one. It follows a "#", which a browser sends to no server.
func (s *service) createResetLink(w http.ResponseWriter, r *http.Request) error {
	id, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	code := newResetCode(id)
	reset := resetRequested{Hash: code.hash(), ExpiresAt: kit.Now().Add(resetLife).UTC().Truncate(time.Second)}
	if _, err := eventstore.Execute(r.Context(), s.users, eventstore.Command{Key: id}, requestReset(id, reset)); err != nil {
		return err
	}
	link := r.Header.Get("Chirper-Site") + "/reset#" + string(code) // The gateway knows where the page is.
	return kit.JSON(w, http.StatusOK, map[string]any{"link": link, "expiresAt": reset.ExpiresAt})
}

func (s *service) resetPassword(w http.ResponseWriter, r *http.Request) error {
	body, err := kit.Decode[struct {
		Code, Password string
		Reactivate     bool
	}](w, r)
	if err != nil {
		return err
	}
	code, id, err := parseResetCode(body.Code)
	if err != nil {
		return err
	}
	c, err := s.credentialsOf(r.Context(), id)
	if err != nil {
		return err
	}
	if !code.opens(c.Reset, kit.Now()) { // Asked before the decision too, which spares hashing a password.
		if earlier, isRepeat := c.startedBy(r, 0); isRepeat {
			return s.repeat(w, r, id, c, earlier, body.Password)
		}
		return errInvalidCode
	}
	hash, err := s.hashNew(r, id, body.Password)
	if err != nil {
		return err
	}
	a := arrive(r, body.Reactivate)
	a.session.RequestKey = r.Header.Get(kit.KeyHeader)
	write := kit.Write{Actor: id, Entity: id, Request: []any{"reset password", code.hash()}}
	result, err := kit.Execute(w, r, s.users, write, resetPassword(code, hash, a))
	if err != nil {
		return err
	}
	return s.issue(w, r, result.Answer)
}
