package server

import (
	"net/http"
	"time"
)

// StallTimeout is how long a download may stand still. It has no other limit in time.
const StallTimeout = time.Minute

// A Download is a response of any length. Each write gives its client more time.
type Download struct {
	http.ResponseWriter
	Started bool // some of the body has been written, so it is too late for a problem
}

func (d *Download) Write(p []byte) (int, error) {
	d.Started = true
	_ = http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(StallTimeout))
	return d.ResponseWriter.Write(p)
}

// Unwrap is for [http.ResponseController].
func (d *Download) Unwrap() http.ResponseWriter { return d.ResponseWriter }
