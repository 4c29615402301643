package server

import (
	"context"
	"net/http"
	"time"
)

// UploadTimeout takes the place of [RequestTimeout] once an upload has arrived. It may have to wait for its turn.
const UploadTimeout = 3 * time.Minute

type uploadKey struct{}

// AsUpload marks a request for a route from kit.Router.Upload. Call it before [Bulkhead.Admit].
func AsUpload(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), uploadKey{}, true))
}

// longest is the most time that a request may ask for.
func longest(r *http.Request) time.Duration {
	if r.Context().Value(uploadKey{}) != nil {
		return UploadTimeout
	}
	return RequestTimeout
}
