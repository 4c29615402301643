package main

import (
	"strings"
	"testing"
)

func TestResultsShowFailuresAndSkipsAndHideTheRest(t *testing.T) {
	const events = `{"Action":"output","Package":"p","Test":"TestGood","Output":"=== RUN   TestGood\n"}
{"Action":"output","Package":"p","Test":"TestGood","Output":"    a_test.go:1: chatter\n"}
{"Action":"pass","Package":"p","Test":"TestGood"}
{"Action":"output","Package":"p","Test":"TestPage","Output":"    a_test.go:2: needs Chromium\n"}
{"Action":"output","Package":"p","Test":"TestPage","Output":"--- SKIP: TestPage (0.00s)\n"}
{"Action":"skip","Package":"p","Test":"TestPage"}
{"Action":"output","Package":"p","Output":"PASS\n"}
{"Action":"output","Package":"p","Output":"ok  \tp\t0.1s\n"}
{"Action":"pass","Package":"p"}
{"Action":"output","Package":"empty","Output":"?   \tempty\t[no test files]\n"}
{"Action":"skip","Package":"empty"}
{"Action":"output","Package":"q","Test":"TestBad","Output":"    b_test.go:3: got 1, want 2\n"}
{"Action":"fail","Package":"q","Test":"TestBad"}
{"Action":"output","Package":"q","Test":"TestStuck","Output":"panic: test timed out\n"}
{"Action":"fail","Package":"q"}
{"Action":"build-output","ImportPath":"r","Output":"r.go:1: syntax error\n"}
`
	const want = "ok  \tp\t0.1s\n" +
		"    b_test.go:3: got 1, want 2\n" +
		"--- UNFINISHED: TestStuck\npanic: test timed out\n" +
		"r.go:1: syntax error\n" +
		"\nSKIPPED: needs Chromium\n\tp TestPage\n"

	var out strings.Builder
	r := newResults(&out)
	if err := r.read(strings.NewReader(events)); err != nil {
		t.Fatal(err)
	}
	if skipped := r.listSkips(); !skipped || out.String() != want {
		t.Errorf("skipped is %t and the output is\n%s\nwant\n%s", skipped, out.String(), want)
	}
}
