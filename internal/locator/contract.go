package locator

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/typeschema"
)

// A Contract is what a service adds to the gateway's OpenAPI and AsyncAPI documents.
type Contract struct {
	OpenAPI  string         `json:"openapi,omitempty"`  // a fragment, in YAML or JSON
	AsyncAPI string         `json:"asyncapi,omitempty"` // likewise
	Events   map[string]any `json:"events,omitempty"`   // the JSON Schema of each event type's data
	Sockets  []string       `json:"sockets,omitempty"`  // the paths of those routes that are WebSockets
	Problems map[string]int `json:"problems,omitempty"` // its own codes, with their statuses

	hash string
}

// NewContract takes two fragments, a value of each event type, and the sockets' paths. Any of them may be empty.
func NewContract(openAPI, asyncAPI []byte, events []eventstore.Payload, sockets ...string) *Contract {
	c := &Contract{OpenAPI: string(openAPI), AsyncAPI: string(asyncAPI), Events: map[string]any{}, Sockets: sockets, Problems: problem.Declared()}
	for _, event := range events {
		if _, private := event.(eventstore.Private); !private {
			c.Events[event.EventType()] = typeschema.Of(reflect.TypeOf(event))
		}
	}
	content, _ := json.Marshal(c) // It holds only strings and numbers, and maps and lists of them.
	c.hash = fmt.Sprintf("%.16x", sha256.Sum256(content))
	return c
}

// FetchContract asks an instance for its contract. That may be large, so a heartbeat has only its hash,
// and a gateway fetches it when the hash is new.
func FetchContract(ctx context.Context, instance Instance, token string) (contract Contract, err error) {
	ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
	defer cancel()
	err = rest.Call(ctx, http.MethodGet, instance.URL+Path, token, nil, &contract)
	return contract, err
}
