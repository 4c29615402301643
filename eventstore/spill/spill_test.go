package spill

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestItBehavesLikeAMapAcrossSpills(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	m, model, random := New[string](0), map[string]string{}, rand.New(rand.NewPCG(1, 2))
	m.chains = 1000 // so that keys share chains
	m.end = m.chains * headSize
	for i := range 12_000 {
		key := "\xff" + strconv.Itoa(random.IntN(5000))
		if got := m.Get(key); got != model[key] {
			t.Fatalf("%q is %.20q; want %.20q", key, got, model[key])
		}
		model[key] = strconv.Itoa(i%2) + strings.Repeat("x", random.IntN(1200))
		m.Put(key, model[key])
	}
	if m.end < 2*memoryLimit || m.bytes > memoryLimit {
		t.Errorf("%d bytes are in the file, and %d in memory", m.end, m.bytes)
	}
	maps.DeleteFunc(model, func(_, value string) bool { return value[0] == '0' })
	if got := maps.Collect(m.All(func(value string) bool { return value[0] == '1' })); !maps.Equal(got, model) {
		t.Errorf("All yields %d entries, unlike the model's %d", len(got), len(model))
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("a kill would leave %v", left)
	}
	if err := m.Close(); err != nil {
		t.Error(err)
	}
}

func TestOnlyALargeMapNeedsAFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	for size, fails := range map[int]bool{10: false, memoryLimit: true} {
		m := New[string](0)
		m.Put("key", strings.Repeat("x", size))
		if err := m.Close(); (err != nil) != fails {
			t.Errorf("a value of %d bytes: %v", size, err)
		}
	}
}
