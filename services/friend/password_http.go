package friend

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// changePassword ends the token that it is sent with, and makes its own "current" wrong. So a repeat after a
// lost response is recognised before either is checked, and proves itself with the new password.
func (s *service) changePassword(w http.ResponseWriter, r *http.Request) error {
	asker, refused := s.ownOrEndedSession(r)
	if asker.User == "" {
		return refused
	}
	body, err := kit.Decode[struct{ Current, Password string }](w, r)
	if err != nil {
		return cmp.Or(refused, err)
	}
	id := asker.User
	c, err := s.credentialsOf(r.Context(), id)
	if err != nil {
		return err
	}
	earlier, isRepeat := c.startedBy(r, asker.Serial)
	switch {
	case !asker.Belongs(c.Account):
		return errAccountLost
	case isRepeat:
		err := s.repeat(w, r, id, c, earlier, body.Password)
		if errors.Is(err, eventstore.ErrIDReused) && earlier.RequestKey != r.Header.Get(kit.KeyHeader) {
			return kit.SessionEnded(string(friendapi.PasswordChanged))
		}
		return err
	case refused != nil:
		return refused
	case body.Current == "":
		return kit.Invalid.Errorf(`send the password that you have now as "current", and the new one as "password"`)
	}
	if _, err := text.NewPassword(body.Password); err != nil {
		return err
	}
	if err := s.verify(r, id, body.Current, c.PasswordHash); err != nil {
		return err
	}
	hash, err := s.hashNew(r, id, body.Password)
	if err != nil {
		return err
	}
	a := arrive(r, false)
	a.session.Replaces, a.session.RequestKey = asker.Serial, r.Header.Get(kit.KeyHeader)
	// The old hash tells this change from an earlier one with the same key. Its salt keeps it from being guessed at.
	write := kit.Write{Actor: id, Entity: id, Request: []any{"change password", c.PasswordHash}}
	result, err := kit.Execute(w, r, s.users, write, changePassword(c.PasswordHash, hash, a))
	if err != nil {
		return err
	}
	return s.issue(w, r, result.Answer)
}

// startedBy returns the session that an earlier try of a request got, if that is still live. The asker is 0
// if nobody is signed in.
func (c credentials) startedBy(r *http.Request, asker int64) (earlier sessionStarted, found bool) {
	key := r.Header.Get(kit.KeyHeader)
	for _, s := range c.liveSessions(kit.Now()) {
		if asker != 0 && s.Replaces == asker || key != "" && s.RequestKey == key {
			return s, true
		}
	}
	return sessionStarted{}, false
}

// repeat responds as the first try did. That gives nothing away, since whoever has the new password could sign in.
func (s *service) repeat(w http.ResponseWriter, r *http.Request, id string, c credentials, earlier sessionStarted, typed string) error {
	if err := s.checkRepeatedPassword(r, id, typed, c.PasswordHash); err != nil {
		return err
	}
	return s.signInWith(w, r, id, func(u user) (kit.Session, []eventstore.Payload, error) { return u.session(earlier.Serial), nil, nil })
}
