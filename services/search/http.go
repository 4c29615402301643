package search

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
)

var (
	peoplePaging = kit.Paging{Default: 20, Max: 200}
	trendPaging  = kit.Paging{Default: 10, Max: 200}
)

func (s *service) routes() kit.Router {
	r := kit.NewRouter()
	chirps := r.With(kit.After(s.chirps, s.people), s.chirps.sayIfBehind, s.people.sayIfBehind)
	chirps.Get("/api/search/chirps", searching(s.env, kit.NewestFirst, s.findChirps))
	chirps.Get("/api/search/trending", s.trending)
	r.With(kit.After(s.people), s.people.sayIfBehind).Get("/api/search/users", searching(s.env, peoplePaging, s.findPeople))
	archive.Serve(s.env, r, nil) // The index holds only copies of what is in the others' shares.
	return r
}

// sayIfBehind lets an index that is still being built respond with what it has.
func (x *index) sayIfBehind(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if x.behind(r.Context()) {
			kit.MarkStale(w)
		}
		next.ServeHTTP(w, r)
	})
}

type finder[T any] func(ctx context.Context, reader, query string, page eventstore.Range) (found []T, last string, err error)

func searching[T any](env *kit.Env, paging kit.Paging, find finder[T]) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		query, err := cleanQuery(r.URL.Query().Get("q"))
		if err != nil {
			return err
		}
		page, err := paging.Range(r)
		if err != nil {
			return err
		}
		reader, _ := env.User(r) // Anyone may search.
		found, last, err := find(r.Context(), reader, query, page)
		if err != nil {
			return err
		}
		return kit.Page(w, r, page, found, last)
	}
}

// trending pages by rank, since a tag has no lasting place.
func (s *service) trending(w http.ResponseWriter, r *http.Request) error {
	page, err := trendPaging.Range(r)
	if err != nil {
		return err
	}
	shown, err := numberIn(page.After, 0)
	if err != nil {
		return err
	}
	trends, err := s.trends(r.Context(), time.Now())
	if err != nil {
		return err
	}
	if trends = trends[min(shown, int64(len(trends))):]; len(trends) > page.Limit {
		return kit.Page(w, r, page, trends[:page.Limit], strconv.Itoa(int(shown)+page.Limit))
	}
	return kit.Page(w, r, page, trends, "")
}
