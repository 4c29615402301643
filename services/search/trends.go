package search

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// Trends are counted when asked for, in a window that bounds the work. So there is no total to
// correct when a chirp is deleted or grows old.
const (
	trendWindow    = 24 * time.Hour
	maxTrendChirps = 2000
)

type trend struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"` // of chirps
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
		return each(ctx, tx, scan, `SELECT tags FROM chirps INDEXED BY chirps_tagged WHERE tags != '' AND id >= ? ORDER BY id DESC LIMIT ?`,
			idAt(now.Add(-trendWindow), 0), maxTrendChirps)
	})
	return rank(tagged), err
}

// rank counts #café and #cafe as one tag, as a search does, under the commoner spelling.
func rank(tagged []string) []trend {
	byFolded, spellings := map[string]trend{}, map[string]int{}
	for _, tags := range tagged {
		counted := map[string]bool{}
		for tag := range strings.FieldsSeq(tags) {
			if folded := fold(tag); !counted[folded] {
				t := byFolded[folded]
				if spellings[tag]++; spellings[tag] > spellings[t.Tag] {
					t.Tag = tag
				}
				byFolded[folded], counted[folded] = trend{t.Tag, t.Count + 1}, true
			}
		}
	}
	trends := make([]trend, 0, len(byFolded))
	for _, t := range byFolded {
		trends = append(trends, t)
	}
	slices.SortFunc(trends, func(a, b trend) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Tag, b.Tag)) })
	return trends
}
