package seed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

type fields map[string]string

type client struct {
	url, token, friendToken string
}

// send makes a request, and again for as long as the system asks for that with Retry-After.
func (c client) send(ctx context.Context, method, path string, body fields, answer any) error {
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // Strings always encode.
	}
	err := retry.Forever(ctx, func(func()) error {
		req, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(content))
		if err != nil {
			return retry.Final(err)
		}
		req.Header.Set("Content-Type", "application/json")
		if c.token != "" {
			req.Header.Set("Authorization", "Bearer "+c.token)
		}
		if c.friendToken != "" {
			req.Header.Set("Friend-Token", c.friendToken)
		}
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			return retry.Final(err)
		}
		defer res.Body.Close()

		switch {
		case res.Header.Get("Retry-After") != "":
			return problem.Read(res)
		case res.StatusCode >= http.StatusBadRequest:
			return retry.Final(problem.Read(res))
		case answer != nil:
			return retry.Final(json.NewDecoder(res.Body).Decode(answer))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}
