package sqlite

import (
	"errors"
	"fmt"
	"slices"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/chirper/chirper/eventstore"
)

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("SQLite is %w: %w", eventstore.ErrUnavailable, explain(err))
}

// explain marks the errors that callers treat apart. A failed sync is no refusal, since its write may
// be on disk all the same.
func explain(err error) error {
	switch {
	case hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB):
		return fmt.Errorf("the file is %w: %w", eventstore.ErrDamaged, err)
	case hasCode(err, codes.SQLITE_FULL, codes.SQLITE_READONLY):
		return fmt.Errorf("%w: %w", eventstore.ErrUnwritable, err)
	case hasCode(err, codes.SQLITE_IOERR_WRITE):
		return fmt.Errorf("%w: check the disk, its quota and the limit on file size: %w", eventstore.ErrUnwritable, err)
	}
	return err
}

// lacksRoom reports whether a file may open once its disk has room. Even a reader needs 32 KiB, for the
// index of the write-ahead log.
func lacksRoom(err error) bool {
	return hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR_WRITE, codes.SQLITE_IOERR_SHMSIZE, codes.SQLITE_IOERR_SHMOPEN)
}

// hasCode takes primary and extended codes.
func hasCode(err error, wanted ...int) bool {
	e, ok := errors.AsType[*driver.Error](err)
	return ok && (slices.Contains(wanted, e.Code()) || slices.Contains(wanted, e.Code()&0xff))
}
