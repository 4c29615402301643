// Package telemetry is what a process tells of itself: Prometheus metrics, and a span and a debug line for
// each request. deploy/grafana.json draws the metrics.
package telemetry

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

var seconds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}

var (
	requests = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "chirper_http_requests_total", Help: "API requests that were answered, but for sockets.",
	}, []string{"service", "method", "route", "code"})
	requestTime = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "chirper_http_request_duration_seconds", Help: "How long those requests took.", Buckets: seconds,
	}, []string{"service"})
	sockets = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "chirper_open_sockets", Help: "Open WebSockets of the API, streams included.",
	})
	storeCalls = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "chirper_store_calls_total", Help: "Calls to the service's database.",
	}, []string{"op", "outcome"})
	storeTime = promauto.NewHistogramVec(prometheus.HistogramOpts{
		Name: "chirper_store_call_duration_seconds", Help: "How long those calls took.", Buckets: seconds,
	}, []string{"op"})
	syncCalls = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "chirper_sync_calls_total", Help: "Calls to other services, which only mode sync makes.",
	}, []string{"to", "outcome"})
)

// Metrics serves the process's metrics, with those of more collectors. It checks no credentials.
func Metrics(more ...prometheus.Collector) http.Handler {
	own := prometheus.NewRegistry()
	own.MustRegister(more...)
	return promhttp.HandlerFor(prometheus.Gatherers{prometheus.DefaultGatherer, own}, promhttp.HandlerOpts{DisableCompression: true})
}

// MountProfiles serves pprof, in a program that imports net/http/pprof. This package doesn't, since that
// would also put it on the default server of every program that joins the system.
func MountProfiles(router chi.Router) { router.Handle("/debug/pprof/*", http.DefaultServeMux) }

// StoreCall makes a call to the database, and counts it unless its caller gave up.
func StoreCall(op string, call func() error) error {
	begun := time.Now()
	err := call()
	if errors.Is(err, context.Canceled) {
		return err
	}
	storeTime.WithLabelValues(op).Observe(time.Since(begun).Seconds())
	storeCalls.WithLabelValues(op, outcome(err)).Inc()
	return err
}

// CountSyncCall counts a call to another service.
func CountSyncCall(to string, err error) { syncCalls.WithLabelValues(to, outcome(err)).Inc() }

func outcome(err error) string {
	if err != nil {
		return "error"
	}
	return "ok"
}
