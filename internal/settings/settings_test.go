package settings

import (
	"maps"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for typed, want := range map[[2]string]string{
		{" Mode ", " SYNC\n"}:         "mode sync",
		{"Like.Slow", "300 ms"}:       "like.slow 300ms",
		{"slow", "0"}:                 "slow off",
		{"delay-stream", "60s"}:       "delay-stream 1m0s",
		{"fail-store", "0.07"}:        "fail-store 7%",
		{"fail-store", "12.5 %"}:      "fail-store 12.5%",
		{"fail-store", "0%"}:          "fail-store off",
		{"fail-store", "20"}:          "takes a share such as 20% or 0.2",
		{"fail-store", "NaN"}:         "takes a share",
		{"slow", "300"}:               "takes a time up to 1m",
		{"slow", "-1s"}:               "takes a time",
		{"slow", "2m"}:                "takes a time",
		{"like.mode", "sync"}:         `leave out "like."`,
		{"lake.slow", "1s"}:           `no service "lake": choose from like`,
		{"like.deliver-twice", "yes"}: "takes on or off",
	} {
		key, value, err := Parse(typed[0], typed[1], []string{"like"})
		if err == nil && key+" "+value != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %q, %v; want %s", typed, key, value, err, want)
		}
	}
}

func TestCopiesAgreeWhateverTheOrderAndTheClocks(t *testing.T) {
	var a, b, late Settings
	a.Merge(Changes{"mode": {"sync", 1 << 62}, "slow": {"1s", 7}}) // from a clock that was far ahead
	b.Merge(Changes{"slow": {"2s", 7}})
	late.Merge(a.Changes())
	a.Set("mode", "async")
	for _, pair := range [][2]*Settings{{&a, &late}, {&a, &b}, {&b, &a}, {&late, &b}} {
		pair[0].Merge(pair[1].Changes())
	}
	for _, s := range []*Settings{&a, &b, &late} {
		if got := s.Values(); !maps.Equal(got, map[string]string{"slow": "2s"}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestTheLaterOfAServicesKeyAndTheCommonOneHolds(t *testing.T) {
	var s Settings
	s.Set("chirp.slow", "5s")
	s.Set("slow", "1s")
	s.Set("like.slow", "off")
	if s.Of("chirp", Slow) != "1s" || s.Of("like", Slow) != "off" || !maps.Equal(s.Values(), map[string]string{"slow": "1s", "like.slow": "off"}) {
		t.Errorf("got %v", s.Values())
	}
}
