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

// newWeb serves the page's files, and index.html for every path that the page routes by itself.
func newWeb(files fs.FS) http.Handler {
	var prepared sync.Map
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if path.Ext(name) == "" {
			name = "index.html"
		}
		cached, found := prepared.Load(name)
		if !found {
			content, err := fs.ReadFile(files, name)
			if found = err == nil; found {
				cached, _ = prepared.LoadOrStore(name, prepare(content))
			}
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
