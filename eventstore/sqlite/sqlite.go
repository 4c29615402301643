// Package sqlite is an [eventstore.Store] in one file, for running with nothing installed. Several
// processes of one machine may share the file.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
)

// Every write but PutBatch is on disk before it returns, which on macOS takes fullfsync. A transaction takes the
// write lock at its start, since one that asks for it later fails at once if another has it. Temporary data
// stays in memory, since a container may have no folder for it. What is deleted is overwritten with zeros.
const options = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(ON)" +
	"&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)&_txlock=immediate"

const readers = 4

// A Store is an open SQLite file.
type Store struct {
	// SQLite has one writer at a time. Waiting for the one connection is fair, and waiting for the
	// file's lock is not.
	write, read *sql.DB

	scrubs sharedRuns
}

var _ eventstore.BatchStore = (*Store)(nil)

// Open opens the file, and creates it and its folder if need be.
func Open(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	connector, err := driver.NewConnector((&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return nil, err
	}
	s := &Store{write: sql.OpenDB(connector), read: sql.OpenDB(connector), scrubs: sharedRuns{turn: make(chan struct{}, 1)}}
	s.write.SetMaxOpenConns(1)
	s.read.SetMaxOpenConns(readers)
	s.read.SetMaxIdleConns(readers)

	// Processes that race to turn a new file to WAL mode can be refused despite the busy timeout.
	err = retry.Forever(ctx, func(func()) error {
		err := s.markIfNew(ctx)
		if err == nil {
			_, err = s.write.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS commits (
				log TEXT, part INTEGER, slot INTEGER, data TEXT NOT NULL, PRIMARY KEY (log, part, slot))`)
		}
		if hasCode(err, codes.SQLITE_BUSY) {
			return err
		}
		return retry.Final(err)
	})
	if lacksRoom(err) {
		err = unavailable(err)
	} else {
		err = explain(err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

// Close implements [eventstore.Store].
func (s *Store) Close() error { return errors.Join(s.read.Close(), s.write.Close()) }

// query calls scan for each row. It holds a connection meanwhile, so scan must not wait for anything.
func (s *Store) query(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.read.QueryContext(ctx, query, args...)
	return each(rows, err, scan)
}

func each(rows *sql.Rows, err error, scan func(*sql.Rows) error) error {
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return unavailable(err)
		}
	}
	return unavailable(rows.Err())
}
