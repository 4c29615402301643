package search

import (
	"context"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/text"
)

// A search box sends a letter or two first. So many people match those that FTS5 would have to sort a good
// part of all, while a page of them is soon found by going through people in order.
var fewLetters = regexp.MustCompile(`^@?[a-zA-Z0-9]{1,2}$`)

// maxWalk is how many people are gone through before FTS5 is asked after all.
const maxWalk = 2000

// findPeople returns a page of matches by id, but the one whose id is the query comes first. So a place is
// an id after a 0 for that one, and after a 1 for the others. A block hides nobody here, since profiles are public.
func (s *service) findPeople(ctx context.Context, _, query string, page eventstore.Range) ([]person, string, error) {
	query = width.Fold.String(query) // A Japanese keyboard types an id in full width.
	exact, _ := text.UserID(query)
	if fewLetters.MatchString(query) {
		if found, last, err := s.walkPeople(ctx, strings.ToLower(query), exact, page); err != nil || last != "" {
			return found, last, err
		}
	}
	return find[person](ctx, s, matchPeople(query), page.Limit, `
		SELECT (p.key != ?4) || p.key AS place, p.body FROM people_terms(?1) t JOIN people p ON p.id = t.rowid
		WHERE place > ?5 AND `+hasRuns+` AND `+isShown("p.key")+` ORDER BY place LIMIT ?2`, exact, page.After)
}

// walkPeople looks only at the next people by id. Its page is right only if more matches follow it.
func (s *service) walkPeople(ctx context.Context, start, exact string, page eventstore.Range) ([]person, string, error) {
	var from string
	if page.After >= "1" {
		from = page.After[1:]
	}
	return find[person](ctx, s, match{expression: start}, page.Limit, `
		SELECT '0' || key AS place, body FROM people WHERE key = ?4 AND place > ?5 AND `+isShown("?4")+`
		UNION ALL SELECT * FROM (
			SELECT '1' || p.key AS place, p.body FROM people p CROSS JOIN people_terms t ON t.rowid = p.id
			WHERE p.key > ?6 AND p.key < ifnull((SELECT key FROM people WHERE key > ?6 ORDER BY key LIMIT 1 OFFSET ?7), char(0x10FFFF))
				AND p.key != ?4 AND place > ?5 AND (instr(' ' || t.terms, ' ' || ?1) OR instr(t.terms, ' @' || ?1))
				AND `+isShown("p.key")+`
			ORDER BY p.key LIMIT ?2)
		ORDER BY place LIMIT ?2`, exact, page.After, from, maxWalk)
}
