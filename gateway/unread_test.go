package gateway

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
)

func TestResponsesThatNobodyReadsTakeNoPlaceAndBoundedMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page, unread := make([]byte, 200_000), 0
		handler := server.NewBulkhead("echo", kit.NewKeys(nil), server.NewBudget(1024, 2)).Admit(kit.Handle(func(_ http.ResponseWriter, r *http.Request) error {
			size := len(page)
			if r.URL.Path == "/small" {
				size = 100
			}
			err := readWhole(r, &http.Response{Body: io.NopCloser(bytes.NewReader(page[:size]))})
			if err == nil && r.URL.Path == "/unread" {
				unread += size
				<-r.Context().Done() // as a write to a client that doesn't read
			}
			return err
		}))
		status := func(method, path, address string) int {
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), method, path, nil)
			r.Header.Set("X-Forwarded-For", address)
			handler.ServeHTTP(w, r)
			return w.Code
		}
		for range 520 {
			go status("GET", "/unread", "192.0.2.1")
			synctest.Wait()
		}
		if unread < 60<<20 || unread > 64<<20 {
			t.Errorf("%d bytes wait to be read", unread)
		}
		small, write, others := status("GET", "/small", "192.0.2.1"), status("POST", "/", "192.0.2.1"), status("GET", "/", "192.0.2.2")
		if small != 200 || write != 200 || others != 200 {
			t.Errorf("from the same address a small page got %d and a write %d; from another a large page got %d", small, write, others)
		}
	})
}
