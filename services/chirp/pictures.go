package chirp

import (
	"cmp"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const maxPictures, maxAlt = 4, 1500

// An attachment is a picture as a client names it.
type attachment struct{ Ticket, Alt string }

// attach gives a chirp the pictures of some tickets. If one has expired, that refuses only a chirp that is
// not posted yet, so it is told apart from other errors.
func (s *service) attach(posted *chirpapi.ChirpPosted, attachments []attachment) (expired, err error) {
	if len(attachments) > maxPictures {
		return nil, kit.Invalid.Errorf("the chirp has %d pictures, and the limit is %d", len(attachments), maxPictures)
	}
	var pictures []chirpapi.Picture
	for _, a := range attachments {
		p, err := ticket.Check(s.env.Keys, a.Ticket, posted.UserID)
		if ticket.Expired.Is(err) {
			expired = cmp.Or(expired, err)
		} else if err != nil {
			return nil, err
		}
		alt, err := text.Clean("alt text", a.Alt, 0, maxAlt)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, chirpapi.Picture{ID: p.PictureID, URL: p.URL(), ThumbnailURL: p.ThumbnailURL(), Width: p.Width, Height: p.Height, Alt: alt})
		posted.Media = &pictures
	}
	return expired, nil
}

// cleanMessage lets a chirp with pictures go without words.
func cleanMessage(body postBody) (string, error) {
	if words, err := text.Clean("message", body.Message, 0, 0); len(body.Media) > 0 && err == nil {
		return words, nil
	}
	return text.Message(body.Message)
}
