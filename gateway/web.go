package gateway

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

type webFile struct {
	plain, gzipped []byte
	etag           string
}

// newWeb serves the page's files. Every other address gets index.html, which routes by itself, unless it
// looks like a file's and no browser is opening it: a missing script must not come as a page.
func newWeb(files fs.FS) http.Handler {
	var prepared sync.Map
	load := func(name string) (file any, found bool) {
		if file, found = prepared.Load(name); !found {
			content, err := fs.ReadFile(files, name)
			if found = err == nil; found {
				file, _ = prepared.LoadOrStore(name, prepare(content))
			}
		}
		return file, found
	}
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		name := strings.TrimPrefix(r.URL.Path, "/")
		cached, found := load(name)
		if !found && (path.Ext(name) == "" || strings.Contains(r.Header.Get("Accept"), "text/html")) {
			name = "index.html"
			cached, found = load(name)
		}
		if !found || isWrite(r) {
			return problem.New(problem.NotFound, "there is no route %.200q", r.Method+" "+r.URL.Path)
		}
		file := cached.(webFile)
		content := file.plain
		if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			content = file.gzipped
			w.Header().Set("Content-Encoding", "gzip")
		}
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Vary", "Accept-Encoding")
		w.Header().Set("ETag", file.etag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		return nil
	})
}

func prepare(content []byte) webFile {
	var gzipped bytes.Buffer
	zip := gzip.NewWriter(&gzipped)
	_, _ = zip.Write(content) // A buffer takes every write.
	_ = zip.Close()
	return webFile{plain: content, gzipped: gzipped.Bytes(), etag: fmt.Sprintf(`W/"%.8x"`, sha256.Sum256(content))}
}
