package gateway

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"github.com/chirper/chirper/contracts"
	"github.com/chirper/chirper/internal/rest"
)

func isContract(path string) bool {
	return strings.HasPrefix(path, "/api/openapi.") || strings.HasPrefix(path, "/api/asyncapi.")
}

// mountContracts serves each document as it is written, and as JSON.
func mountContracts(r chi.Router) {
	for _, name := range []string{"openapi", "asyncapi"} {
		asYAML := sync.OnceValues(func() ([]byte, error) { return fs.ReadFile(contracts.FS, name+".yaml") })
		asJSON := sync.OnceValues(func() ([]byte, error) {
			var document any
			content, err := asYAML()
			if err == nil {
				err = yaml.Unmarshal(content, &document)
			}
			if err != nil {
				return nil, err
			}
			return json.Marshal(document)
		})
		r.Get("/api/"+name+".yaml", serveDocument("application/yaml", asYAML))
		r.Get("/api/"+name+".json", serveDocument("application/json", asJSON))
	}
}

func serveDocument(contentType string, document func() ([]byte, error)) http.HandlerFunc {
	return rest.Handle(func(w http.ResponseWriter, _ *http.Request) error {
		content, err := document()
		if err == nil {
			w.Header().Set("Content-Type", contentType)
			_, _ = w.Write(content) // If the client has gone there is nobody to tell.
		}
		return err
	})
}
