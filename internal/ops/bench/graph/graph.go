// Package graph makes or reads who follows whom.
package graph

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/chirper/chirper/kit/text"
)

const maxPairs = 1_000_000

// A Graph lists, for each user, the users whom they follow. Users count from 0.
type Graph [][]int

// Follows counts the edges.
func (g Graph) Follows() (n int) {
	for _, friends := range g {
		n += len(friends)
	}
	return n
}

// Generate returns a graph with two long tails: the median user follows 29 and a few follow hundreds,
// and a user's share of all followers falls with the square root of their number.
func Generate(users int, seed uint64) Graph {
	random := rand.New(rand.NewPCG(seed, 0))
	g := make(Graph, users)
	for user := range g {
		wanted := min(users/2, text.MaxUsers, max(1, int(29*math.Exp(0.8*random.NormFloat64()))))
		for len(g[user]) < wanted {
			dice := random.Float64()
			if friend := int(dice * dice * float64(users)); friend != user && !slices.Contains(g[user], friend) {
				g[user] = append(g[user], friend)
			}
		}
	}
	return g
}

// Read takes a pair of ids from each line, and has the two follow each other. Lines that start with
// # or % are comments.
func Read(r io.Reader) (g Graph, err error) {
	numbers := map[string]int{}
	number := func(id string) int {
		if _, known := numbers[id]; !known {
			numbers[id], g = len(g), append(g, nil)
		}
		return numbers[id]
	}
	seen := map[[2]int]bool{}
	lines := bufio.NewScanner(r)
	for line := 1; lines.Scan(); line++ {
		content := strings.ToLower(strings.TrimPrefix(lines.Text(), "\ufeff"))
		ids := strings.FieldsFunc(content, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if len(ids) == 0 || strings.ContainsAny(ids[0][:1], "#%") {
			continue
		}
		if len(ids) != 2 {
			return nil, fmt.Errorf("line %d is not a pair of ids: %.60q", line, lines.Text())
		}
		a, b := number(ids[0]), number(ids[1])
		if pair := [2]int{min(a, b), max(a, b)}; a != b && !seen[pair] {
			seen[pair], g[a], g[b] = true, append(g[a], b), append(g[b], a)
		}
		if max(len(g[a]), len(g[b])) > text.MaxUsers || max(len(seen), len(g)) > maxPairs {
			return nil, fmt.Errorf("line %d: the limits are %d pairs or users, and %d friends for each", line, maxPairs, text.MaxUsers)
		}
	}
	if lines.Err() == nil && len(seen) == 0 {
		return nil, errors.New("it has no pair of different ids")
	}
	return g, lines.Err()
}
