package formats_test

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

type JSON = apitest.JSON

// A person is a user with a unique string in every personal field.
type person struct {
	id      string
	secrets []string // the first is in their name
	chirp   apitest.Chirp
	retry   func(*testing.T, apitest.Client) // sends a request again that has been erased
}

// secret returns a new word. Only its end is looked for, since an index may store the start of a word just once.
func (p *person) secret() string {
	word := strings.ToLower(rand.Text()[:16])
	p.secrets = append(p.secrets, word[4:])
	return word
}

func (p *person) signIn(t *testing.T, url string) apitest.User {
	return apitest.New(url).SignIn(t, p.id, apitest.Password)
}

// plant uses only what the first release has.
func plant(t *testing.T, url, id string) *person {
	p := &person{id: id}
	signUp := JSON{"userId": id, "name": p.secret(), "password": apitest.Password}
	apitest.New(url).With("Idempotency-Key", "sign up").Retry(t, "POST", "/api/users", signUp).Want(t, http.StatusCreated)
	p.retry = func(t *testing.T, c apitest.Client) {
		c.With("Idempotency-Key", "sign up").Retry(t, "POST", "/api/users", signUp).WantProblem(t, http.StatusGone, "erased")
	}

	u := p.signIn(t, url)
	for range 30 { // These are enough for a snapshot.
		u.Retry(t, "PATCH", "/api/users/"+id, JSON{"bio": strings.Repeat(p.secret()+" ", 9)}).Want(t, http.StatusOK)
	}
	u.Retry(t, "PATCH", "/api/users/"+id, JSON{"name": signUp["name"].(string) + " " + p.secret()}).Want(t, http.StatusOK)
	u.Delete(t, u.Post(t, p.secret()))
	p.chirp = u.Post(t, "@robin #"+p.secret()+" https://example.com/"+p.secret()+" "+p.secret())
	u.Like(t, p.chirp)
	return p
}

// plantMore fills the fields that have come since, and has another user copy what can be copied.
func (p *person) plantMore(t *testing.T, system *systemtest.System, other *person) {
	u := apitest.New(system.URL).With("User-Agent", p.secret()).SignIn(t, p.id, apitest.Password)
	system.MustRun(t, "users", "reset", p.id)
	reply := JSON{"message": p.secret(), "replyTo": JSON{"userId": other.id, "uuid": other.chirp.UUID}}
	u.Retry(t, "POST", "/api/chirps/"+p.id, reply).Want(t, http.StatusCreated)

	picture := u.Upload(t)
	picture.Alt = p.secret()
	u.PostPicture(t, picture)
	u.Retry(t, "PATCH", "/api/users/"+p.id, JSON{"avatar": u.Upload(t).Ticket}).Want(t, http.StatusOK)

	waiting, cancelled := "/api/scheduled/"+p.id+"/"+uuid.NewString(), "/api/scheduled/"+p.id+"/"+uuid.NewString()
	for _, draft := range []string{waiting, waiting, cancelled} {
		u.Retry(t, "PUT", draft, JSON{"message": p.secret(), "at": time.Now().Add(time.Hour)}).Want(t, http.StatusOK)
	}
	u.Retry(t, "DELETE", cancelled, nil).Want(t, http.StatusNoContent)

	friend := other.signIn(t, system.URL)
	friend.Follow(t, p.id)
	friend.Like(t, p.chirp)
	friend.Retry(t, "PUT", p.chirp.Path()+"/reposts/"+other.id, nil).Want(t, http.StatusNoContent)
	friend.Feed(t)
	friend.Notifications(t)
}

// derivedSecrets returns what the services have made of a person's secrets: hashes and keys.
func (p *person) derivedSecrets(t *testing.T, export string) (secrets []string) {
	for line := range strings.Lines(export) {
		var stored struct {
			Commit struct{ Records []json.RawMessage }
		}
		_ = json.Unmarshal([]byte(line), &stored) // The commit that a migration adds has no list of records.
		for _, text := range stored.Commit.Records {
			var record struct{ Key, Fingerprint string }
			check(t, json.Unmarshal(text, &record))
			if owner, _, _ := strings.Cut(record.Key, "/"); owner != p.id {
				continue
			}
			for _, field := range regexp.MustCompile(`"(?:hash|secret)":"([^"]+)"`).FindAllSubmatch(text, -1) {
				secrets = append(secrets, string(field[1]))
			}
			// The request to delete a chirp is the same for everyone.
			if record.Fingerprint != "" && strings.Count(export, record.Fingerprint) == 1 && !strings.Contains(string(text), "ChirpDeleted") &&
				slices.ContainsFunc(p.secrets, func(secret string) bool { return strings.Contains(string(text), secret) }) {
				secrets = append(secrets, record.Fingerprint)
			}
		}
	}
	if len(secrets) < 2 {
		t.Fatalf("the export lacks the hashes of %s's password and requests", p.id)
	}
	return secrets
}
