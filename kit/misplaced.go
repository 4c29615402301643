package kit

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

// Misplaced is middleware for a route that never acts on some fields, though a client may well think so.
// [Decode] would ignore them, and the client would take the 200 for success. This responds with a 400 that
// names the right route. A field that is null or empty asks for nothing, and passes.
//
//	routes.With(kit.Misplaced("PUT /api/users/{id}/password", "password")).Patch("/api/users/{id}", s.edit)
func Misplaced(rightRoute string, fields ...string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return Handle(func(w http.ResponseWriter, r *http.Request) error {
			body, err := Body(w, r)
			if err != nil {
				return err
			}
			var sent map[string]json.RawMessage
			_ = json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &sent) // The route says what is wrong with it.
			for _, field := range fields {
				for name, value := range sent {
					if strings.EqualFold(name, field) && !slices.Contains([]string{`null`, `""`, `[]`}, string(value)) {
						return Invalid.Errorf("this route does nothing with %q, so nothing was changed: use %s for that", field, rightRoute)
					}
				}
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
			return nil
		})
	}
}
