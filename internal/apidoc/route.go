package apidoc

import (
	"strconv"
	"strings"
)

// Shape returns a route or a path without the names and patterns of its parameters. Two routes of one
// shape compete for the same requests:
//
//	GET /api/users/{id}, GET /api/users/{name:[a-z]+}  →  GET /api/users/{}
func Shape(route string) string {
	return replaceParameters(route, func(int, string) string { return "{}" })
}

// template returns a route or a path as the documents write it, which have no patterns and no wildcard.
func template(route string) string {
	if before, wildcard := strings.CutSuffix(route, "*"); wildcard {
		route = before + "{rest}"
	}
	return replaceParameters(route, func(i int, name string) string {
		if name == "" {
			name = "parameter" + strconv.Itoa(i+1)
		}
		return "{" + name + "}"
	})
}

func parameterNames(path string) (names []string) {
	replaceParameters(path, func(_ int, name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// replaceParameters replaces each {name} or {name:pattern}. A pattern may have braces of its own.
func replaceParameters(route string, replacement func(i int, name string) string) string {
	var out strings.Builder
	var depth, start, count int
	for i, c := range route {
		switch {
		case c == '{':
			if depth++; depth == 1 {
				start = i + 1
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				name, _, _ := strings.Cut(route[start:i], ":")
				out.WriteString(replacement(count, name))
				count++
			}
		case depth == 0:
			out.WriteRune(c)
		}
	}
	return out.String()
}
