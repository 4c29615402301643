// Package spill has a map that moves to a temporary file when it grows, for a check that must hold a whole
// read model in bounded memory.
//
// The file is a hash table with chaining: the heads of the chains come first, and records are appended after
// them. A newer record of a key hides the older ones.
package spill

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"os"
)

const (
	// memoryLimit is how many bytes of entries a map holds before it writes them out.
	memoryLimit = 2 << 20

	entryOverhead = 80 // bytes that Go's map spends on one
)

// A Map holds values that encode to JSON. It is for one goroutine. Like a bufio.Writer, it keeps its first
// error, which Close returns, and until then its answers may be wrong.
type Map[V any] struct {
	recent map[string][]byte
	bytes  int

	file        *os.File // nil until the first spill
	chains, end int64
	seed        maphash.Seed
	err         error
}

// A header comes before a record's key and value.
type header struct {
	Previous         int64 // where the next older record of its chain starts, or 0
	KeyLen, ValueLen int32
}

const headerSize, headSize = 16, 8

// New returns an empty map. It is quick for up to a few times the expected number of entries.
func New[V any](expected int64) *Map[V] {
	chains := max(expected, 1<<16)
	return &Map[V]{recent: map[string][]byte{}, chains: chains, end: chains * headSize, seed: maphash.MakeSeed()}
}

// Put sets a key's value.
func (m *Map[V]) Put(key string, value V) {
	data, err := json.Marshal(value)
	if !m.ok(err) {
		return
	}
	m.recent[key] = data
	if m.bytes += len(key) + len(data) + entryOverhead; m.bytes > memoryLimit {
		m.spill()
	}
}

// Get returns a key's value, or the zero V.
func (m *Map[V]) Get(key string) V {
	data, found := m.recent[key]
	if !found && m.file != nil {
		_, data = m.find(key)
	}
	return m.decode(data)
}

// All yields the entries that keep accepts, in no order. Don't Put meanwhile.
func (m *Map[V]) All(keep func(V) bool) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for key, data := range m.recent {
			if value := m.decode(data); keep(value) && !yield(key, value) {
				return
			}
		}
		start := m.chains * headSize
		records := bufio.NewReader(io.NewSectionReader(m.file, start, m.end-start))
		for at := start; at < m.end && m.err == nil; {
			h, key, data := m.read(records)
			if value := m.decode(data); m.recent[key] == nil && keep(value) {
				if newest, _ := m.find(key); newest == at && !yield(key, value) {
					return
				}
			}
			at += headerSize + int64(h.KeyLen) + int64(h.ValueLen)
		}
	}
}

// Close frees the file, and returns the first error that the map has met.
func (m *Map[V]) Close() error {
	if m.file != nil {
		_ = m.file.Close() // Nothing in it is needed any more.
	}
	if m.err != nil {
		return fmt.Errorf("use a temporary file (TMPDIR chooses the folder): %w", m.err)
	}
	return nil
}

func (m *Map[V]) spill() {
	if m.file == nil && !m.create() {
		return
	}
	var records []byte
	for key, data := range m.recent {
		at := m.end + int64(len(records))
		records, _ = binary.Append(records, binary.BigEndian, header{m.head(key), int32(len(key)), int32(len(data))})
		records = append(append(records, key...), data...)
		_, err := m.file.WriteAt(binary.BigEndian.AppendUint64(nil, uint64(at)), m.headAt(key))
		m.ok(err)
	}
	_, err := m.file.WriteAt(records, m.end)
	m.ok(err)
	m.end, m.bytes = m.end+int64(len(records)), 0
	clear(m.recent)
}

// create removes the file's name at once, so not even a kill leaves it behind.
func (m *Map[V]) create() bool {
	file, err := os.CreateTemp("", "spill-")
	m.file = file
	return m.ok(err) && m.ok(os.Remove(file.Name())) && m.ok(file.Truncate(m.end))
}

func (m *Map[V]) headAt(key string) int64 {
	return int64(maphash.String(m.seed, key)%uint64(m.chains)) * headSize
}

func (m *Map[V]) head(key string) int64 {
	var head [headSize]byte
	_, err := m.file.ReadAt(head[:], m.headAt(key))
	m.ok(err)
	return int64(binary.BigEndian.Uint64(head[:]))
}

// find returns where a key's newest record starts, and its value.
func (m *Map[V]) find(key string) (at int64, data []byte) {
	for at = m.head(key); at != 0 && m.err == nil; {
		h, found, data := m.read(bufio.NewReaderSize(io.NewSectionReader(m.file, at, m.end-at), 256))
		if found == key {
			return at, data
		}
		at = h.Previous
	}
	return 0, nil
}

func (m *Map[V]) read(r io.Reader) (h header, key string, data []byte) {
	if !m.ok(binary.Read(r, binary.BigEndian, &h)) {
		return header{}, "", nil
	}
	data = make([]byte, h.KeyLen+h.ValueLen)
	_, err := io.ReadFull(r, data)
	m.ok(err)
	return h, string(data[:h.KeyLen]), data[h.KeyLen:]
}

func (m *Map[V]) decode(data []byte) (value V) {
	if data != nil {
		m.ok(json.Unmarshal(data, &value))
	}
	return value
}

func (m *Map[V]) ok(err error) bool {
	if m.err == nil {
		m.err = err
	}
	return m.err == nil
}
