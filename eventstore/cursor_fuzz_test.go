package eventstore_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

func FuzzParseOffsets(f *testing.F) {
	for _, list := range []string{
		"", "0:41,3:7", " 3 : 7 ,, 0:041\r\n", "0:1,0:2", "0:-1", "+1:2", "1", "1:2:3", "65536:1", "0:9223372036854775808",
		"0:9223372036854775807,1:9223372036854775807,2:2", // Their sum is 0 in 64 bits.
	} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		offsets, err := eventstore.ParseOffsets(list)
		if err != nil {
			return
		}
		if len(offsets) != strings.Count(list, ":") {
			t.Errorf("%q gave %v, which is not one offset for each pair", list, offsets)
		}
		spaced := " " + strings.NewReplacer(":", " : ", ",", ", ").Replace(offsets.String()) + "\r\n"
		for _, form := range []string{offsets.String(), spaced} {
			if again, err := eventstore.ParseOffsets(form); err != nil || !maps.Equal(again, offsets) {
				t.Errorf("%v, written as %q, came back as %v (%v)", offsets, form, again, err)
			}
		}
		atStart := true
		for partition, offset := range offsets {
			if partition < 0 || offset < 0 {
				t.Errorf("%q gave %d:%d", list, partition, offset)
			}
			atStart = atStart && offset == 0
		}
		if covered := (eventstore.Cursor{}).Covers(eventstore.Cursor{Offsets: offsets}); covered != atStart {
			t.Errorf("that the start of a log covers %v is %t", offsets, covered)
		}
	})
}
