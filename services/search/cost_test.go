package search

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func TestALongRunAsksLittleOfTheIndexAndIsStillMatchedWhole(t *testing.T) {
	run := func(before, after int) string {
		return strings.Repeat("好", before) + "鸟" + strings.Repeat("好", after)
	}
	var varied strings.Builder
	for i := range maxQuery {
		varied.WriteRune('一' + rune(i))
	}
	for _, query := range []string{run(279, 0), run(139, 140), varied.String()} {
		for _, m := range []match{matchChirps(query), matchPeople(query)} {
			if tokens := len(strings.Fields(strings.ReplaceAll(m.expression, " AND ", " "))); tokens > 2*maxPairs {
				t.Errorf("FTS5 is given %d tokens", tokens)
			}
		}
	}

	w := newWorld(t)
	w.post("wren", run(279, 0))
	w.post("wren", run(139, 140))
	i := w.start().verified()
	i.wantFound(run(279, 0), run(279, 0))
	i.wantFound(run(139, 0), run(139, 140), run(279, 0))
	i.wantFound(run(140, 1))
}

func TestALetterThatManyMatchIsFoundWithoutSortingThemAll(t *testing.T) {
	w := newWorld(t)
	names := map[string]string{"u": "Exact", "anna": "Anna Ulm", "bruno": "Bruno", "zoe": "Ünal"}
	want := []string{"u", "anna"}
	for n := range 10 {
		names[fmt.Sprint("user", n)], want = "Someone", append(want, fmt.Sprint("user", n))
	}
	for id, name := range names {
		w.friends.add(id, friendapi.UserCreated{UserID: id, Name: name})
	}
	i := w.start().verified()
	ids := func(people []person) (ids []string) {
		for _, p := range people {
			ids = append(ids, p.UserID)
		}
		return ids
	}
	for query, want := range map[string][]string{"U": append(want, "zoe"), "@u": slices.Delete(slices.Clone(want), 1, 2)} {
		for _, limit := range []string{"1", "3", "20"} {
			if got := ids(kittest.All[person](i.Client, "/api/search/users?q="+query+"&limit="+limit)); !slices.Equal(got, want) {
				t.Errorf("%s, %s at a time, finds %q", query, limit, got)
			}
		}
	}

	// With FTS5's own index emptied, only a search that doesn't use it finds anyone.
	db, err := sql.Open("sqlite", w.file+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`DELETE FROM people_terms_data WHERE id > 10`); err != nil {
		t.Fatal(err)
	}
	if got := ids(get[[]person](i.Client, "/api/search/users?q=u&limit=3")); !slices.Equal(got, want[:3]) {
		t.Errorf("it finds %q", got)
	}
}
