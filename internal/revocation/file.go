package revocation

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/chirper/chirper/internal/jsonfile"
)

const extension = ".jsonl"

// A file holds a list in lines of JSON. The first is the whole list as it once was, and each later one extends it.
type file struct {
	path  string
	lock  *flock.Flock
	whole bool // no write has failed since the first line
}

// claimFile returns the first file in a folder that no running gateway has.
func claimFile(folder string) (*file, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	for n := 1; ; n++ {
		name := filepath.Join(folder, strconv.Itoa(n))
		lock := flock.New(name + ".lock")
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if locked {
			return &file{path: name + extension, lock: lock}, nil
		}
	}
}

// readFolder merges the files of all gateways. One of them may have run while this one didn't.
func readFolder(folder string) *list {
	all := newList()
	entries, _ := os.ReadDir(folder) // With nothing to read, the log is read from its start.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) {
			all.merge(readFile(filepath.Join(folder, entry.Name())))
		}
	}
	return all
}

// readFile stops at a line that a crash cut short. Each line has its cursor, so the rest comes from the log again.
func readFile(path string) *list {
	l := newList()
	content, _ := os.ReadFile(path)
	for line := range bytes.Lines(content) {
		next := newList()
		if json.Unmarshal(line, next) != nil {
			break
		}
		l.extend(next)
	}
	return l
}

func (f *file) rewrite(l *list) error {
	err := jsonfile.Write(f.path, l)
	f.whole = err == nil
	return err
}

// append waits for the disk only for a revocation. If a power cut takes other lines, their cursor goes with them.
func (f *file) append(next *list) (err error) {
	defer func() { f.whole = err == nil }()
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if err = json.NewEncoder(out).Encode(next); err == nil && len(next.Ended) > 0 {
		err = out.Sync()
	}
	return errors.Join(err, out.Close())
}
