// Package archive serves a service's share of "download my data": one JSON document with all that the
// service holds of a user.
//
//	archive.Serve(env, routes, []kit.Awaiter{projection},
//		archive.Value("profile", s.profile),
//		archive.Rows("notes", s.notes, toNote),
//	)
//
// That gives {"userId":…,"profile":…,"notes":[…]}. The document is written while it is read, a page at a
// time, so it may be of any size. The settings page puts all services' shares into one file.
package archive

import (
	"bufio"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
)

// Serve adds the route GET /api/archive/NAME/{id}, which is that user's alone. It first lets some read
// models catch up with their logs. If they can't, the document has "stale":true.
//
// An error in the first 32 KiB is the response. A later one breaks the connection, so that no client
// takes a part for the whole.
func Serve(env *kit.Env, routes kit.Router, after []kit.Awaiter, sections ...Section) {
	downloads := fair.NewPool(fair.Limits{What: "downloads", Size: 32, Reserve: 8})
	routes.With(kit.AfterHead(after...)).Get("/api/archive/"+env.Name+"/{id}", func(w http.ResponseWriter, r *http.Request) error {
		user, err := env.Self(r, "id")
		if err != nil {
			return err
		}
		leave, err := downloads.Take(r.Context(), 1)
		if err != nil {
			return err
		}
		defer leave()

		w.Header().Set("Content-Type", "application/json")
		body := &server.Download{ResponseWriter: w}
		d := &document{Writer: bufio.NewWriterSize(body, 32<<10), user: user}
		// The request's deadline is for ordinary responses. Here each read and each write has its own.
		err = d.write(context.WithoutCancel(r.Context()), w.Header().Get("Chirper-Stale") != "", sections)
		if err != nil && body.Started {
			slog.Debug("an archive was cut short", "error", err)
			panic(http.ErrAbortHandler)
		}
		return err
	})
}

// A document is one user's share on its way out. Its Writer keeps the first error, and returns it from then on.
type document struct {
	*bufio.Writer
	user string
}

func (d *document) write(ctx context.Context, stale bool, sections []Section) error {
	_ = d.put(`{"userId":`, d.user)
	if stale {
		_ = d.put(`,"stale":`, true)
	}
	for _, section := range sections {
		_ = d.put(",\n", section.name)
		if err := section.write(ctx, d); err != nil {
			return err
		}
	}
	_, _ = d.WriteString("}\n")
	return d.Flush()
}

// put writes some punctuation and a value.
func (d *document) put(before string, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		_, _ = d.WriteString(before)
		_, err = d.Write(encoded)
	}
	return err
}
