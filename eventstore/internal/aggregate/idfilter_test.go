package aggregate

import (
	"fmt"
	"testing"
)

func TestAnIDFilterMissesNoneOfItsOwnAndSparesMostOthers(t *testing.T) {
	var f idFilter
	for i := range 500 {
		f = f.with(fmt.Sprint("wren:", i))
	}
	others := 0
	for i := range 500 {
		if !f.mayHave(fmt.Sprint("wren:", i)) {
			t.Errorf("it lacks id %d", i)
		}
		if f.mayHave(fmt.Sprint("finch:", i)) {
			others++
		}
	}
	if others > 25 {
		t.Errorf("it may have %d of 500 ids that it was not given", others)
	}
}

// Snapshots hold filters, so a change here would let an old command take effect again.
func TestAnIDKeepsItsPlacesInAFilter(t *testing.T) {
	if got := filterPlaces("123456789"); got != [2]uint32{0x1926, 0x0bf4} { // CRC-32's check value is cbf43926.
		t.Errorf("got %x", got)
	}
}
