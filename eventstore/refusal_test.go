package eventstore_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

func TestARefusalThatIsCutShortIsWorthAnotherTry(t *testing.T) {
	for body, want := range map[string]error{`{"code":"offset_ahead"}`: eventstore.ErrOffsetAhead, `{"code":"offs`: eventstore.ErrUnavailable} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusConflict)
			_, _ = io.WriteString(w, body)
		}))
		if _, err := eventstore.Dial(server.URL, "chirp", "").Heads(t.Context()); !errors.Is(err, want) {
			t.Errorf("for %s got %v; want %v", body, err, want)
		}
		server.Close()
	}
}
