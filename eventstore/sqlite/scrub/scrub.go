// Package scrub removes deleted values from the files of a SQLite database.
package scrub

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

const (
	pagesAtOnce = 256 // Writers wait for each transaction.

	// A page that is no B-tree's starts with a page number. From here on, that could pass for a B-tree's flag.
	maxPages = 2 << 24

	// Writers wait while a checkpoint waits for readers. So it waits briefly, and often.
	checkpointPatience = "100" // ms
	checkpointTries    = 100
	checkpointPause    = 200 * time.Millisecond
)

// Run scrubs a database while it is in use. It is for one in WAL mode, which has always had secure_delete on
// and has no auto_vacuum. Write and read may be the same.
//
// That pragma zeroes a value where it is deleted. It misses the copy in the write-ahead log, and those that
// were left behind when the value moved between pages. Run reads the whole file to find them.
func Run(ctx context.Context, write, read *sql.DB) error {
	pages, err := pagesWithLeftovers(ctx, read)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(pages, pagesAtOnce) {
		if err := zeroUnused(ctx, write, some); err != nil {
			return err
		}
	}
	return truncateWAL(ctx, write)
}

// Vacuum copies a database that has been written without secure_delete, after which [Run] finds all. Writers wait meanwhile.
func Vacuum(ctx context.Context, db *sql.DB) error {
	// The copy is as large as the file, so it must not be kept in memory.
	return withPragma(ctx, db, "temp_store", "FILE", func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, `VACUUM`)
		return err
	})
}

func pagesWithLeftovers(ctx context.Context, db *sql.DB) (pages []int64, _ error) {
	rows, err := db.QueryContext(ctx, `SELECT pgno, data FROM sqlite_dbpage`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var number int64
		var page sql.RawBytes
		if err := rows.Scan(&number, &page); err != nil {
			return nil, err
		} else if number >= maxPages {
			return nil, fmt.Errorf("a file of %d pages or more is too large to scrub", maxPages)
		}
		if slices.ContainsFunc(unused(page), func(b byte) bool { return b != 0 }) {
			pages = append(pages, number)
		}
	}
	return pages, rows.Err()
}

// zeroUnused reads each page again under the write lock, since it may have changed.
func zeroUnused(ctx context.Context, db *sql.DB, pages []int64) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It does nothing after a commit.
	for _, number := range pages {
		var page []byte
		if err := tx.QueryRowContext(ctx, `SELECT data FROM sqlite_dbpage WHERE pgno = ?`, number).Scan(&page); err != nil {
			return err
		}
		clear(unused(page))
		if _, err := tx.ExecContext(ctx, `UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, page, number); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// unused returns the "unallocated region" of a B-tree page, which lies between its cell pointers and its
// cells, or nothing for any other page. See https://sqlite.org/fileformat2.html#b_tree_pages.
func unused(page []byte) []byte {
	var header int
	switch page[0] {
	case 0x02, 0x05: // interior
		header = 12
	case 0x0a, 0x0d: // leaf
		header = 8
	default:
		return nil
	}
	start, end := header+2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	if end == 0 {
		end = 1 << 16
	}
	if start > end || end > len(page) {
		return nil
	}
	return page[start:end]
}

func truncateWAL(ctx context.Context, db *sql.DB) error {
	for range checkpointTries {
		var busy bool
		err := withPragma(ctx, db, "busy_timeout", checkpointPatience, func(conn *sql.Conn) error {
			return conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int))
		})
		if err != nil || !busy {
			return err
		}
		retry.Pause(ctx, checkpointPause)
	}
	return errors.New("the write-ahead log can't be emptied while another connection keeps a transaction open")
}

// withPragma lends a connection on which a pragma has another value.
func withPragma(ctx context.Context, db *sql.DB, name, value string, use func(*sql.Conn) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var usual string
	if err := conn.QueryRowContext(ctx, `PRAGMA `+name).Scan(&usual); err != nil {
		return err
	}
	if _, err = conn.ExecContext(ctx, `PRAGMA `+name+` = `+value); err == nil {
		err = use(conn)
	}
	if _, failed := conn.ExecContext(context.WithoutCancel(ctx), `PRAGMA `+name+` = `+usual); failed != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // Nothing else may use this connection.
	}
	return err
}
