package eventstore_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// exported returns a process and the lines of its export: a header, four commits and the end.
func exported(t *testing.T) (process, []string) {
	store := memory.New()
	p := start(t, store, newConfig(2))
	for i, id := range []string{"a", "b", "c"} {
		p.count(t, keyIn(i/2), id)
	}
	_, err := p.execute(t, eventstore.Command{Key: keyIn(1)}, func(int) (int, []eventstore.Payload, error) {
		return 0, []eventstore.Payload{secret{100}}, nil
	})
	check(t, err)
	var file bytes.Buffer
	check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{p.Name(): store}, func(int64) {}))
	return p, strings.Fields(file.String())
}

func importInto(t *testing.T, store eventstore.Store, log, file string) error {
	return eventstore.Import(t.Context(), strings.NewReader(file), map[string]eventstore.Store{log: store}, func(int64) {})
}

func TestAnImportIsTheSameLog(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		source, lines := exported(t)
		file := "\ufeff" + strings.Join(lines, " \r\n\r\n")
		check(t, importInto(t, store, source.Name(), file))

		p := start(t, store, eventstore.LogConfig{Name: source.Name()})
		for partition, events := range []int{2, 1} {
			from := eventstore.Cursor{Only: []int{partition}}
			if got, want := collect(t, p, from, events), collect(t, source, from, events); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v; want %+v", got, want)
			}
		}
		if repeat, private := p.count(t, keyIn(0), "a"), p.total(t, keyIn(1)); repeat != 1 || private != 101 {
			t.Errorf("a repeated command got %d, and a state with a private event is %d", repeat, private)
		}
		if err := importInto(t, store, source.Name(), file); err == nil || !strings.Contains(err.Error(), "not empty") {
			t.Errorf("a second import gave %v", err)
		}
	})
}

func TestABadFileIsNamedAndLeavesNothingThatOpens(t *testing.T) {
	source, lines := exported(t)
	with := func(i int, instead ...string) []string {
		return slices.Replace(slices.Clone(lines), i, i+1, instead...)
	}
	for want, damaged := range map[string][]string{
		"the file is cut off after line 5":     lines[:5],
		"line 3: it is damaged or cut off":     with(2, lines[2][:40]),
		"line 3: it is damaged: its check":     with(2, strings.Replace(lines[2], `"total":2`, `"total":3`, 1)),
		"line 2: it has slot 2 where 1 is due": with(1),
		"line 3: it has slot 1 where 2 is due": with(1, lines[1], lines[1]),
		"line 5: the export had 4 commits":     with(4),
		"line 7: it comes after the end":       append(slices.Clone(lines), lines[1]),
	} {
		t.Run(want, func(t *testing.T) {
			store := memory.New()
			if err := importInto(t, store, source.Name(), strings.Join(damaged, "\n")); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			config := eventstore.LogConfig{Name: source.Name()}
			if _, err := eventstore.OpenLog(t.Context(), store, config); err == nil || !strings.Contains(err.Error(), "import did not finish") {
				t.Errorf("opening it gave %v", err)
			}
			check(t, importInto(t, store, source.Name(), strings.Join(lines, "\n")))
			wantCounting(t, start(t, store, config), 3)
		})
	}
}

func TestImportRefusesBeforeItWrites(t *testing.T) {
	source, lines := exported(t)
	store := memory.New()
	refused := func(log, file, want string) {
		if err := importInto(t, store, log, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	refused(source.Name(), "\n", "the file is empty")
	refused(source.Name(), strings.Join(lines[1:], "\n"), "line 1: it is not the header")
	refused("other", strings.Join(lines, "\n"), "the file has the logs")

	p := start(t, store, eventstore.LogConfig{Name: source.Name()})
	p.count(t, "key", "kept")
	refused(source.Name(), strings.Join(lines, "\n"), "not empty")
	wantCounting(t, start(t, store, eventstore.LogConfig{Name: source.Name()}), 1)
}
