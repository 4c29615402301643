package search

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/rest"
)

var (
	peoplePaging = rest.Paging{Usual: 20, Most: 200}
	trendPaging  = rest.Paging{Usual: 10, Most: 200}
)

func (s *service) routes() chi.Router {
	r := rest.NewRouter()
	chirps := r.With(rest.After(s.chirps), s.chirps.sayIfBehind)
	chirps.Get("/api/search/chirps", searching(rest.NewestFirst, s.findChirps))
	chirps.Get("/api/search/trending", rest.Handle(s.trending))
	r.With(rest.After(s.people), s.people.sayIfBehind).Get("/api/search/users", searching(peoplePaging, s.findPeople))
	return r
}

// sayIfBehind lets an index that is still being built answer with what it has.
func (x *index) sayIfBehind(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if x.behind(r.Context()) {
			rest.MarkStale(w)
		}
		next.ServeHTTP(w, r)
	})
}

func searching[T any](paging rest.Paging, find func(context.Context, string, eventstore.Range) ([]T, string, error)) http.HandlerFunc {
	return rest.Handle(func(w http.ResponseWriter, r *http.Request) error {
		query, err := cleanQuery(r.URL.Query().Get("q"))
		if err != nil {
			return err
		}
		page, err := paging.Range(r)
		if err != nil {
			return err
		}
		found, last, err := find(r.Context(), query, page)
		if err != nil {
			return err
		}
		return rest.Page(w, r, page, found, last)
	})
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
		return rest.Page(w, r, page, trends[:page.Limit], strconv.Itoa(int(shown)+page.Limit))
	}
	return rest.Page(w, r, page, trends, "")
}
