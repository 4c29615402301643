package operator

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

func (g *Gateway) forwardToLog(path string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		service, _ := g.service(param(r, "log"))
		if !slices.Contains(g.Registry.Names(), service.Service) || service.Ready && service.Partitions == 0 {
			return problem.New(problem.NotFound, "there is no log %.60q", service.Service)
		}
		var response json.RawMessage
		if err := g.callAny(r.Context(), service.Service, http.MethodGet, path+"?"+r.URL.Query().Encode(), &response); err != nil {
			return err
		}
		return kit.JSON(w, http.StatusOK, response)
	}
}

func state(w http.ResponseWriter, r *http.Request, log *eventstore.Log) error {
	key := strings.TrimSpace(r.URL.Query().Get("key"))
	if key == "" || len(key) > 1000 || strings.ContainsRune(key, 0) || key != strings.ToValidUTF8(key, "") {
		return problem.New(problem.Invalid, "key must be an entity's, as its events have it")
	}
	offset, noOffset := number(r, "offset", math.MaxInt64)
	nth, noNumber := number(r, "number", -1)
	var history eventstore.History
	err := cmp.Or(noOffset, noNumber)
	switch {
	case err != nil:
	case nth < 0:
		history, err = log.History(r.Context(), key, offset)
	case offset == math.MaxInt64:
		history, err = log.HistoryByNumber(r.Context(), key, nth)
	default:
		err = problem.New(problem.Invalid, "name the event by its offset or by its number, not by both")
	}
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, history)
}

func number(r *http.Request, name string, otherwise int64) (int64, error) {
	typed := strings.TrimSpace(r.URL.Query().Get(name))
	if typed == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(typed, 10, 63)
	if err != nil {
		return 0, problem.New(problem.Invalid, "%s must be a whole number, not %.20q", name, typed)
	}
	return int64(n), nil
}
