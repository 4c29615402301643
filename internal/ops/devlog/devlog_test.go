package devlog

import "testing"

func TestShorten(t *testing.T) {
	const stamp = "time=2026-01-02T09:14:03.120Z "
	for line, want := range map[string]string{
		stamp + `level=INFO msg=ready`:                          `ready`,
		stamp + `level=WARN msg="lost a \"stream\"" log=like`:   `WARN lost a "stream"  log=like`,
		stamp + `level=ERROR msg="two\nlines" error="no route"`: `ERROR "two\nlines"  error="no route"`,
		"panic: oh no": "panic: oh no",
	} {
		if got := shorten(line); got != want {
			t.Errorf("shorten(%s) = %s, want %s", line, got, want)
		}
	}
}
