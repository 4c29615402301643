// Package docs_test holds the README and docs/ against the code.
package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../.."

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(checkout, filepath.Join(path...)))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// find returns the first group of each match.
func find(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func blocks(language, page string) []string { return find("(?s)```"+language+"\n(.*?)```", page) }

func pages(t *testing.T) []string {
	docs, _ := fs.Glob(os.DirFS(checkout), "docs/*.md")
	if len(docs) == 0 {
		t.Fatal("there are no docs")
	}
	return append(docs, "README.md")
}

func exists(path string) bool {
	found, _ := filepath.Glob(filepath.Join(checkout, path))
	return len(found) > 0
}

func hasHeading(page, anchor string) bool {
	for _, heading := range find(`(?m)^#+ (.*)`, page) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksLeadSomewhereAndTheReadmeHasOneToEveryPage(t *testing.T) {
	for _, page := range pages(t) {
		if page != "README.md" && !strings.Contains(read(t, "README.md"), "("+page+")") {
			t.Errorf("the README lacks %s", page)
		}
		prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(read(t, page), "")
		for _, link := range find(`\]\(([^):]+)\)`, prose) {
			path, anchor, _ := strings.Cut(link, "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			if !exists(target) || anchor != "" && !hasHeading(read(t, target), anchor) {
				t.Errorf("%s has a broken link to %s", page, link)
			}
		}
	}
}

func TestThePathsAndTestsThatTheDocsNameExist(t *testing.T) {
	var tests strings.Builder
	for _, pattern := range []string{"*/*_test.go", "*/*/*_test.go", "*/*/*/*_test.go"} {
		files, _ := fs.Glob(os.DirFS(checkout), pattern)
		for _, file := range files {
			tests.WriteString(read(t, file))
		}
	}
	for _, page := range pages(t) {
		for _, path := range find("`((?:cmd|contracts|deploy|e2e|eventstore|examples|internal|kit|services|web)/[\\w/.*]*)`", read(t, page)) {
			if !exists(path) {
				t.Errorf("%s names the path %s", page, path)
			}
		}
		for _, name := range find("`(Test\\w+)", read(t, page)) {
			if !strings.Contains(tests.String(), "func "+name) {
				t.Errorf("%s names the test %s", page, name)
			}
		}
	}
}
