package search

import (
	"encoding/json"
	"slices"
	"strings"
)

// FTS5 reads a token's positions once for each time that a phrase has it. So a run of 280 nearly equal
// characters would cost 280 times what one does. It is given only a few different pairs of neighbours
// instead, and the text of what it finds is then searched for the whole runs.
const maxPairs = 8

// hasRuns is that second step in SQL. It takes a match's runs as ?3, and the terms table as t.
const hasRuns = `(?3 = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(?3) run WHERE instr(' ' || t.terms || ' ', run.value) = 0))`

// A match is what a query asks of the index.
type match struct {
	expression string   // for FTS5. An empty one matches nothing
	runs       []string // parts that the terms must have too
}

// allOf matches all the words, or with prefixes, all that start with them. It quotes every word, so
// nothing that was typed is syntax.
func allOf(all []word, prefixes bool) (m match) {
	star, end := "", " "
	if prefixes {
		star, end = "*", ""
	}
	quote := func(w word) string { return `"` + strings.ReplaceAll(strings.Join(w, " "), `"`, `""`) + `"` + star }
	var phrases, pairs []string
	for _, w := range all {
		if len(w) == 1 {
			phrases = append(phrases, quote(w))
			continue
		}
		for i := range len(w) - 1 {
			pairs = append(pairs, quote(w[i:i+2]))
		}
		m.runs = append(m.runs, " "+strings.Join(w, " ")+end)
	}
	pairs = distinct(pairs)
	m.expression = strings.Join(append(distinct(phrases), pairs[:min(len(pairs), maxPairs)]...), " AND ")
	m.runs = distinct(m.runs)
	return m
}

func distinct(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

func (m match) runsAsJSON() string {
	list, _ := json.Marshal(append([]string{}, m.runs...)) // Strings always encode.
	return string(list)
}
