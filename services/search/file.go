package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

const (
	chirpsTable = "chirps"
	peopleTable = "people"

	// A crash may lose the last transactions, and their offsets with them, so none waits for the disk.
	// With mode=rw, a connection never makes a new file under the others when theirs has been deleted.
	// Temporary data stays in memory, since a container may have no folder for it.
	options = "mode=rw&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)&_txlock=immediate"
)

// readers has one for each core to search with, and two to spare.
var readers = max(2, runtime.GOMAXPROCS(0)) + 2

// A file is the SQLite file that holds the indexes. Other processes may have it open too, as the old
// and the new one do during a recycle.
type file struct {
	path string

	mu               sync.RWMutex // held for writing while the connections are replaced
	writing, reading *sql.DB
	opened           fs.FileInfo
}

func (f *file) open(ctx context.Context) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer func() {
		if err != nil {
			err = fmt.Errorf("open the index %s: %w: if it is damaged, delete it and it is built again", f.path, err)
		}
	}()
	path, err := filepath.Abs(f.path)
	if err != nil {
		return err
	}
	if f.opened, err = create(path); err != nil {
		return err
	}
	connector, err := driver.NewConnector((&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	f.writing, f.reading = sql.OpenDB(connector), sql.OpenDB(connector)
	f.writing.SetMaxOpenConns(1)
	f.reading.SetMaxOpenConns(readers)
	f.reading.SetMaxIdleConns(readers)

	// Processes that race to turn a new file to WAL mode can be refused despite the busy timeout.
	return kit.Retry(ctx, func(func()) error {
		err := transact(ctx, f.writing, nil, func(tx *sql.Tx) error { return createTables(ctx, tx) })
		if err == nil {
			err = f.vacuumIfEmpty(ctx)
		}
		if e, ok := errors.AsType[*driver.Error](err); ok && e.Code()&0xff == codes.SQLITE_BUSY {
			return err
		}
		return kit.Final(err)
	})
}

func create(path string) (fs.FileInfo, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	empty, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = empty.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.Stat(path)
}

func (f *file) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, _ = f.reading.Close(), f.writing.Close()
}

func (f *file) deleted() bool {
	there, err := os.Stat(f.path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(there, f.opened)
}

// read runs queries that all see the file as it was at one moment.
func (f *file) read(ctx context.Context, do func(*sql.Tx) error) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if err := transact(ctx, f.reading, &sql.TxOptions{ReadOnly: true}, do); err != nil {
		return fmt.Errorf("the index is %w: %w", eventstore.ErrUnavailable, err)
	}
	return nil
}

// write holds the file's one write lock from start to end.
func (f *file) write(ctx context.Context, do func(*sql.Tx) error) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return transact(ctx, f.writing, nil, do)
}

// transact leaves ctx to the statements: database/sql would end the transaction in the background,
// where it could outlast a close.
func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, do func(*sql.Tx) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), options)
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// each calls scan for each row of a query.
func each(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
