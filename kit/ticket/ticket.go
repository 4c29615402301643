// Package ticket is the claim check for a picture. The media service signs one for each upload, and the client
// carries it to the service that is to show the picture. That service checks it without asking anyone.
package ticket

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/media/mediaapi"
)

const kind = "ticket"

// The problems of [Check].
var (
	Invalid = kit.NewProblem("ticket_invalid", http.StatusForbidden)
	Expired = kit.NewProblem("ticket_expired", http.StatusForbidden)
)

// A Picture is what a ticket says: enough to keep the picture's place on a page while it can't be loaded.
type Picture struct {
	mediaapi.Ref
	Width, Height int
}

// Sign returns a ticket that only the picture's uploader can use.
func Sign(keys *kit.Keys, p Picture, expires time.Time) kit.Token {
	return keys.Sign(kind, fmt.Sprint(p.UserID, " ", p.PictureID, " ", p.Width, " ", p.Height), expires)
}

// Check returns the picture of a ticket that a user presents. It does so with the problem [Expired] too,
// because the repeat of a write that was made in time must still succeed.
func Check(keys *kit.Keys, signed, user string) (p Picture, err error) {
	subject, err := keys.Check(kind, strings.TrimSpace(signed))
	_, malformed := fmt.Sscan(subject, &p.UserID, &p.PictureID, &p.Width, &p.Height)
	switch expired := errors.Is(err, kit.ErrTokenExpired); {
	case err != nil && !expired || malformed != nil:
		return Picture{}, Invalid.Errorf("that is not a ticket: send the one that POST /api/media/%s gave you", user)
	case p.UserID != user:
		return Picture{}, Invalid.Errorf("that ticket is another user's: upload the picture yourself")
	case expired:
		return p, Expired.Errorf("the picture's ticket has expired: upload it again")
	}
	return p, nil
}
