package search

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/kit/text"
)

// Trends are counted when asked for, in a window that bounds the work. So there is no total to
// correct when a chirp is deleted or grows old.
const (
	trendWindow    = 24 * time.Hour
	maxTrendChirps = 2000
)

type trend struct {
	Tag      string `json:"tag"`      // in lower case
	Spelling string `json:"spelling"` // as most chirps have it
	Count    int    `json:"count"`    // of chirps
}

// trends returns the tags of recent chirps, the most used first.
func (s *service) trends(ctx context.Context, now time.Time) ([]trend, error) {
	release, err := s.turns.Wait(ctx, "")
	if err != nil {
		return nil, err
	}
	defer release()
	var tagged []string
	scan := func(rows *sql.Rows) error {
		tagged = append(tagged, "")
		return rows.Scan(&tagged[len(tagged)-1])
	}
	err = s.file.read(ctx, func(tx *sql.Tx) error {
		return each(ctx, tx, scan, `
			SELECT tags FROM chirps c INDEXED BY chirps_tagged WHERE tags != '' AND id >= ? AND `+isShown(author)+`
			ORDER BY id DESC LIMIT ?`,
			idAt(now.Add(-trendWindow), 0), maxTrendChirps)
	})
	return rank(tagged), err
}

// rank counts #café and #cafe as one tag, as a search does, under the commoner spelling.
func rank(tagged []string) []trend {
	byFolded, spellings := map[string]trend{}, map[string]int{}
	for _, tags := range tagged {
		counted := map[string]bool{}
		for _, spelling := range distinct(strings.Fields(tags)) {
			folded := foldTag(spelling)
			t := byFolded[folded]
			if spellings[spelling]++; spellings[spelling] > spellings[t.Spelling] {
				t.Tag, t.Spelling = text.Tag(spelling), spelling
			}
			if !counted[folded] {
				t.Count++
			}
			byFolded[folded], counted[folded] = t, true
		}
	}
	trends := make([]trend, 0, len(byFolded))
	for _, t := range byFolded {
		trends = append(trends, t)
	}
	slices.SortFunc(trends, func(a, b trend) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Tag, b.Tag)) })
	return trends
}
