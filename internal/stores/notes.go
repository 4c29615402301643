package stores

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/jsonfile"
)

// A Note says that a service has had a log. It is the file logs/NAME@PLACE.json in the data folder, so that
// one folder can serve for SQLite and for several keyspace prefixes.
type Note struct {
	Service string `json:"service"`
	Store   string `json:"store,omitempty"` // as [Set.Describe] names it; empty if only a gateway has seen the log
	eventstore.Identity

	place string
}

func notesIn(data string) string { return filepath.Join(data, "logs") }

func notePath(data, name, place string) string {
	return filepath.Join(notesIn(data), name+"@"+place+".json")
}

// place leaves out a cluster's hosts, since an empty cluster may take the place of one that was lost. The node
// that "chirper dev" starts is a place of its own.
func (s Set) place() string {
	if s.cluster == nil {
		return "sqlite"
	}
	if driver := s.cluster.Cluster(); driver.Hosts[0] == "127.0.0.1" && driver.Port != 9042 {
		return s.cluster.Keyspace("local")
	}
	return s.cluster.Keyspace("cluster")
}

// Holds reports whether a note is of one of these stores.
func (s Set) Holds(note Note) bool { return note.place == s.place() }

// Notes returns all that a data folder has.
func Notes(data string) (notes []Note, _ error) {
	files, err := fs.Glob(os.DirFS(notesIn(data)), "*@*.json")
	for _, file := range files {
		note, err := readNote(filepath.Join(notesIn(data), file))
		if err != nil {
			return nil, err
		}
		_, note.place, _ = strings.Cut(strings.TrimSuffix(file, ".json"), "@")
		notes = append(notes, note)
	}
	return notes, err
}

// readNote returns the zero Note if there is none.
func readNote(path string) (note Note, _ error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return note, nil
	} else if err != nil {
		return note, err
	}
	if err := json.Unmarshal(content, &note); err != nil {
		return note, fmt.Errorf("%s is damaged (%w): delete it, and it is written again", path, err)
	}
	return note, nil
}

func writeNote(data string, note Note) error {
	path := notePath(data, note.Service, note.place)
	if old, err := readNote(path); err == nil && old.Service != "" && old.Identity == note.Identity {
		return nil
	}
	if err := os.MkdirAll(notesIn(data), 0o700); err != nil {
		return err
	}
	return jsonfile.Write(path, note)
}

// Remember notes the log that a service's store has now, if it has one.
func (s Set) Remember(ctx context.Context, name string, store eventstore.Store) error {
	log, err := eventstore.FindLog(ctx, store, name)
	if err != nil || log.Epoch == "" {
		return err
	}
	return writeNote(s.data, Note{name, s.Describe(name), log, s.place()})
}

// RememberSeen notes that a gateway has seen a service with a log, whose store may be anywhere.
func RememberSeen(data, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	return writeNote(data, Note{Service: name, place: "gateway"})
}
