package services_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoFileImportsAnInternalPackage(t *testing.T) {
	for path, source := range goFiles(t, ".") {
		if strings.Contains(source, `"`+module+"internal/") {
			t.Errorf("%s imports an internal package, so a copy of its service would not build", path)
		}
	}
}

func TestACopyOfLikeBuildsAndPassesItsTestsInAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go tool")
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"go.mod": "module example.com/hearts\n\ngo 1.26.0\n\nrequire " + filepath.Clean(module) + " v0.0.0\n\n" +
			"replace " + filepath.Clean(module) + ` => "` + checkout + "\"\n",
		"go.sum": read(t, "../go.sum"),
		"main.go": `package main

import (
	"example.com/hearts/like"
	"` + module + `kit/run"
)

func main() { run.Main("hearts", like.New) }
`,
	}
	for path, source := range goFiles(t, "like") {
		files[path] = strings.ReplaceAll(source, module+"services/like", "example.com/hearts/like")
	}

	dir := t.TempDir()
	for path, content := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-C", dir, "-mod=mod", "./...") // It compiles main.go too.
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "ok  \texample.com/hearts/like\t") {
		t.Errorf("%v\n%s", err, output)
	}
}

// goFiles returns the content of every Go file under a folder, by path.
func goFiles(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") {
			files[path] = read(t, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no Go files under %s: %v", root, err)
	}
	return files
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
