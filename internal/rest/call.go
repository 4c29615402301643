package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/problem"
)

// Call makes a request of another process, in JSON both ways. A refusal is a *[problem.Error].
func Call(ctx context.Context, method, url, token string, body, result any) error {
	content, _ := json.Marshal(body) // All that is sent encodes.
	if string(content) == "null" {
		content = nil // A server notices that its caller has given up only once the body is read.
	}
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(content))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := direct.Client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return problem.Read(res)
	}
	return json.NewDecoder(res.Body).Decode(result)
}
