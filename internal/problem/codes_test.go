package problem

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheDocsListEveryCode(t *testing.T) {
	docs, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	for code, status := range statuses {
		if row := fmt.Sprintf("| %d | `%s` |", status, code); !strings.Contains(string(docs), row) {
			t.Errorf("docs/api.md lacks %s", row)
		}
	}
}
