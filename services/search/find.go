package search

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"strconv"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A chirp is one as a search shows it: with no likes, since search doesn't read that log.
type chirp struct {
	chirpapi.ChirpPosted
	text.Links
	Name string `json:"name,omitempty"` // the author's
}

const author = `(c.body ->> 'userId')`

// findChirps returns a page of matches, newest first. If more remain, last is the page's cursor.
func (s *service) findChirps(ctx context.Context, reader, query string, page eventstore.Range) (chirps []chirp, last string, err error) {
	before, err := numberIn(page.Before, math.MaxInt64)
	if err != nil {
		return nil, "", err
	}
	chirps, last, err = find[chirp](ctx, s, matchChirps(query), page.Limit, `
		SELECT c.id, json_set(c.body, '$.name', p.body ->> 'name')
		FROM chirps_terms(?1) t JOIN chirps c ON c.id = t.rowid LEFT JOIN people p ON p.key = `+author+`
		WHERE t.rowid < ?4 AND `+hasRuns+` AND `+isShown(author)+` AND `+isNotBlocked(author, "?5")+`
		ORDER BY t.rowid DESC LIMIT ?2`, before, reader)
	for i := range chirps {
		chirps[i].Links = text.FindLinks(chirps[i].Message)
	}
	return chirps, last, err
}

// find runs a statement that takes an expression, a limit and runs, and gives places and bodies.
func find[T any](ctx context.Context, s *service, m match, limit int, statement string, args ...any) (found []T, last string, err error) {
	if m.expression == "" {
		return nil, "", nil
	}
	release, err := s.turns.Wait(ctx, m.expression)
	if err != nil {
		return nil, "", err
	}
	defer release()
	var place string
	scan := func(rows *sql.Rows) error {
		if len(found) == limit {
			last = place
			return nil
		}
		var body []byte
		if err := rows.Scan(&place, &body); err != nil {
			return err
		}
		found = append(found, *new(T))
		return json.Unmarshal(body, &found[len(found)-1])
	}
	err = s.file.read(ctx, func(tx *sql.Tx) error {
		return each(ctx, tx, scan, statement, append([]any{m.expression, limit + 1, m.runsAsJSON()}, args...)...)
	})
	return found, last, err
}

func numberIn(cursor string, usual int64) (int64, error) {
	number, err := strconv.ParseInt(cmp.Or(cursor, strconv.FormatInt(usual, 10)), 10, 64)
	if err != nil || number < 0 {
		return 0, kit.Invalid.Errorf("the cursor is not one from a Link header")
	}
	return number, nil
}
