// Package stores finds each service's store, and keeps the notes by which a lost one is noticed.
//
// An empty store looks the same whether the system is new or the store was lost. So the data folder has a
// note of each log that a service has had, and the service refuses to start on anything else.
package stores

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/sqlite"
)

// A Set is the stores of one system: SQLite files in its data folder, or keyspaces of one cluster.
type Set struct {
	data    string
	cluster *cassandra.Config // nil for SQLite
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// CheckName fails for a name that no service can have. Check one that comes from outside, such as from an
// export, before it becomes part of a path.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("a service's name is lower-case letters and digits, unlike %.60q", name)
	}
	return nil
}

// At takes "sqlite" or nothing, or a cassandra:// URL.
func At(url, data string) (Set, error) {
	switch strings.ToLower(strings.TrimSpace(url)) {
	case "", "sqlite":
		return Set{data: data}, nil
	case "cassandra":
		return Set{}, errors.New(`only "chirper dev" starts a Cassandra node: give --store the cassandra:// URL of one that runs`)
	}
	cluster, err := cassandra.ParseURL(url)
	if err != nil {
		return Set{}, fmt.Errorf("--store is sqlite or a cassandra:// URL: %w", err)
	}
	return Set{data, &cluster}, nil
}

func (s Set) file(name string) string { return filepath.Join(s.data, name+".db") }

// Describe names a service's file or keyspace.
func (s Set) Describe(name string) string {
	if s.cluster == nil {
		return "the file " + s.file(name)
	}
	return "the keyspace " + s.cluster.Keyspace(name)
}

// Open opens a service's store, and creates it if need be.
func (s Set) Open(ctx context.Context, name string) (eventstore.Store, error) {
	if s.cluster == nil {
		return sqlite.Open(ctx, s.file(name))
	}
	return cassandra.Open(ctx, *s.cluster, name)
}

// Names returns the services that have a store.
func (s Set) Names(ctx context.Context) (names []string, err error) {
	if s.cluster != nil {
		names, err = cassandra.Names(ctx, *s.cluster)
		return slices.DeleteFunc(names, func(name string) bool { return CheckName(name) != nil }), err
	}
	files, err := fs.Glob(os.DirFS(s.data), "*.db")
	for _, file := range files {
		if name := strings.TrimSuffix(file, ".db"); CheckName(name) == nil && sqlite.IsStore(ctx, s.file(name)) {
			names = append(names, name)
		}
	}
	return names, err
}

// SetAside leaves a service with an empty store, and says where the old one's data is.
func (s Set) SetAside(ctx context.Context, name string) (where string, err error) {
	if s.cluster != nil {
		return "a snapshot, if Cassandra's auto_snapshot is on", cassandra.Truncate(ctx, *s.cluster, name)
	}
	for _, suffix := range []string{"-shm", "-wal", ""} { // A WAL that stayed behind would be applied to the next file.
		if _, err := os.Stat(s.file(name) + suffix); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if where == "" {
			where = filepath.Join(s.data, "replaced", name+time.Now().UTC().Format("-20060102-150405.000"))
		}
		if err := os.MkdirAll(where, 0o700); err != nil {
			return "", err
		}
		if err := os.Rename(s.file(name)+suffix, filepath.Join(where, name+".db"+suffix)); err != nil {
			return "", err
		}
	}
	return where, nil
}
