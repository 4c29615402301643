package chirp

import (
	"cmp"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func (s *service) post(w http.ResponseWriter, r *http.Request) error {
	author, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	body, err := kit.Decode[postBody](w, r)
	if err != nil {
		return err
	}
	posted, err := readPost(r, body, author)
	if err != nil {
		return err
	}
	expired, err := s.attach(&posted, body.Media)
	if err != nil {
		return err
	}
	if posted.Timestamp, err = s.nowFor(r.Context(), posted.Message); err != nil {
		return err
	}
	refusal := cmp.Or(s.joinThread(r.Context(), &posted), expired)
	write := kit.Write{Actor: author, Entity: chirpapi.Key(author, posted.UUID), Request: requestOf(posted)}
	result, err := kit.Execute(w, r, s.chirps, write, postUnless(refusal, posted))
	if err != nil {
		return err
	}
	posted.Timestamp = result.Answer
	if posted.ReplyTo != nil && posted.Root == nil { // This is a repeat, whose parent could not be found again.
		first, err := s.read(r.Context(), chirpapi.Ref{UserID: author, UUID: posted.UUID})
		if err != nil {
			return err
		}
		posted.Root = first.Root
	}
	return respondWith(w, http.StatusCreated, posted)
}

// requestOf adds nothing for what a post lacks, so its hash stays the one that a stored command has.
func requestOf(posted chirpapi.ChirpPosted) []any {
	request := []any{"post", posted.Message}
	if posted.ReplyTo != nil {
		request = append(request, posted.ReplyTo)
	}
	if posted.Media != nil {
		request = append(request, posted.Media)
	}
	return request
}

type postBody struct {
	UserID, UUID, Message string
	ReplyTo               *chirpapi.Ref
	Media                 []attachment
}

func readPost(r *http.Request, body postBody, author string) (posted chirpapi.ChirpPosted, err error) {
	posted = chirpapi.ChirpPosted{UserID: author}
	if named, _ := text.UserID(body.UserID); body.UserID != "" && named != author {
		return posted, kit.Invalid.Errorf("the body's userId is not %s, whom the path names", author)
	}
	if posted.Message, err = cleanMessage(body); err != nil {
		return posted, err
	}
	if posted.ReplyTo, err = timeline.CleanRef("replyTo", body.ReplyTo); err != nil {
		return posted, err
	}
	switch key := r.Header.Get(kit.KeyHeader); {
	case body.UUID != "":
		posted.UUID, err = text.UUID(body.UUID)
	case key != "": // A retry must meet the same entity, which is what remembers the key.
		posted.UUID = uuid.NewSHA1(uuid.NameSpaceURL, []byte(chirpapi.Key(author, key))).String()
	default:
		posted.UUID = uuid.NewString()
	}
	return posted, err
}

// now is as fine as a place in a timeline.
func now() time.Time { return kit.Now().UTC().Truncate(time.Microsecond) }

func (s *service) remove(w http.ResponseWriter, r *http.Request) error {
	actor, err := s.authorOrOperator(r)
	if err != nil {
		return err
	}
	ref, err := chirpParams(r)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: actor, Entity: ref.Key(), Request: []any{"delete"}}
	result, err := kit.Execute(w, r, s.chirps, write, remove(kit.Now().Add(s.env.GracePeriod()).UTC()))
	if err != nil {
		return err
	}
	return respondWith(w, http.StatusOK, result.Answer)
}

func (s *service) authorOrOperator(r *http.Request) (actor string, err error) {
	if s.env.Keys.CheckScope(r, "operator") == nil {
		return "(operator)", nil
	}
	return s.env.Self(r, "id")
}

// respondWith shows the chirp as it was posted, with no counts, so that a repeat gets the same chirp.
func respondWith(w http.ResponseWriter, status int, posted chirpapi.ChirpPosted) error {
	chirp := timeline.NewChirp(posted)
	chirp.Liked, chirp.Reposted = new(false), new(false)
	return kit.JSON(w, status, chirp)
}
