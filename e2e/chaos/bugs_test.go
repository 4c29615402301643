package chaos_test

import (
	"bytes"
	"context"
	"database/sql"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore"
)

// A plant is what a bug may wrap in one process of a service.
type plant struct {
	store    eventstore.Store
	listener net.Listener
	file     string // of the store
	marks    string // a folder with a file for each time that the bug has struck
	first    bool   // whether this is its instance's first process
}

func (p *plant) mark() {
	file, err := os.CreateTemp(p.marks, "")
	must(err)
	must(file.Close())
}

func strikes(marks string) int {
	files, _ := filepath.Glob(filepath.Join(marks, "*"))
	return len(files)
}

var bugs = map[string]func(*plant){
	"dropped commit": func(p *plant) {
		if strikes(p.marks) == 0 {
			d := &dropping{mark: p.mark}
			p.store, p.listener = droppingStore{p.store, d}, droppingListener{p.listener, d}
		}
	},
	"offsets first": func(p *plant) {
		if strikes(p.marks) == 0 {
			p.store = offsetsFirst{p.store, p.mark}
		}
	},
	"unconditional append": func(p *plant) {
		if p.first {
			db, err := sql.Open("sqlite", "file:"+p.file+"?_pragma=busy_timeout(30000)")
			must(err)
			p.store = overwriting{p.store, db, p.mark}
		}
	},
	"double count":     func(p *plant) { p.store = doubling{p.store, p.mark} },
	"rebuild in place": func(p *plant) { p.store = inPlace{p.store} },
}

// dropping acknowledges the first commit without storing it. The answer is the last thing that the
// process does, as when a database that syncs only now and then loses power.
type dropping struct {
	dropped atomic.Bool
	mark    func()
}

type droppingStore struct {
	eventstore.Store
	*dropping
}

func (s droppingStore) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	if !bytes.Contains(data, []byte("ChirpPosted")) {
		return s.Store.Append(ctx, slot, data)
	}
	if s.dropped.Swap(true) {
		select {}
	}
	return data, nil
}

func (s droppingStore) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if s.dropped.Load() {
		select {}
	}
	return s.Store.Put(ctx, table, rows)
}

type droppingListener struct {
	net.Listener
	*dropping
}

func (l droppingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return droppingConn{conn, l.dropping}, err
}

type droppingConn struct {
	net.Conn
	*dropping
}

func (c droppingConn) Write(data []byte) (int, error) {
	if !c.dropped.Load() {
		return c.Conn.Write(data)
	}
	if bytes.HasPrefix(data, []byte("HTTP/1.1 201")) {
		_, _ = c.Conn.Write(data)
		c.mark()
		os.Exit(1)
	}
	select {}
}

// offsetsFirst puts off the timelines' rows until their offset is stored, and crashes between the two.
type offsetsFirst struct {
	eventstore.Store
	mark func()
}

func (s offsetsFirst) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if table.Name == "timelines" {
		return nil
	}
	err := s.Store.Put(ctx, table, rows)
	if err == nil && table.Name == "offsets" && slices.ContainsFunc(rows, func(row eventstore.Row) bool { return row.Key == "timelines" }) {
		s.mark()
		os.Exit(1)
	}
	return err
}

// overwriting puts a chirp in a slot that already holds one. It leaves commits of other sizes alone, so
// that the offsets still add up, and only the history can tell.
type overwriting struct {
	eventstore.Store
	db   *sql.DB
	mark func()
}

func (s overwriting) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	oneChirp := func(commit []byte) bool {
		return bytes.Count(commit, []byte(`"seq"`)) == 1 && bytes.Contains(commit, []byte("ChirpPosted"))
	}
	held, err := s.Store.Append(ctx, slot, data)
	if err != nil || bytes.Equal(held, data) || !oneChirp(held) || !oneChirp(data) {
		return held, err
	}
	_, err = s.db.Exec(`UPDATE commits SET data = ? WHERE log = ? AND part = ? AND slot = ?`, string(data), slot.Log, slot.Partition, slot.Number)
	must(err)
	s.mark()
	return data, nil
}

// doubling adds each change to a count of followers twice.
type doubling struct {
	eventstore.Store
	mark func()
}

func (s doubling) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if table.Name != "follower_totals" {
		return s.Store.Put(ctx, table, rows)
	}
	for i, row := range rows {
		stored, err := s.Get(ctx, table, []string{row.Key}, []string{row.Sort})
		if err != nil {
			return err
		}
		before := 0
		if len(stored) > 0 {
			before, _ = strconv.Atoi(string(stored[0].Value))
		}
		after, _ := strconv.Atoi(string(row.Value))
		rows[i].Value = []byte(strconv.Itoa(after + after - before))
	}
	s.mark()
	return s.Store.Put(ctx, table, rows)
}

// inPlace rebuilds the like counts on top of the old ones, and not in an empty table.
type inPlace struct{ eventstore.Store }

func sameCounts(table eventstore.TableID) eventstore.TableID {
	if table.Name == "like_counts" {
		table.Generation = 1000 // No rebuild drops this one.
	}
	return table
}

func (s inPlace) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.Store.Put(ctx, sameCounts(table), rows)
}

func (s inPlace) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) ([]eventstore.Row, error) {
	return s.Store.Get(ctx, sameCounts(table), keys, sorts)
}

func (s inPlace) Scan(ctx context.Context, table eventstore.TableID, keys []string, page eventstore.Range) ([]eventstore.Row, error) {
	return s.Store.Scan(ctx, sameCounts(table), keys, page)
}
