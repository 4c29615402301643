package console

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/direct"
)

const maxMetrics = 4 << 20

// A reading is what the console uses of one process's Prometheus metrics.
type reading struct {
	counters map[counter]float64
	heads    map[string]eventstore.Offsets // by log
	offsets  map[string]eventstore.Offsets // by consumer
	states   map[string]string             // by consumer
	logs     map[string]string             // by consumer
	memory   float64
}

// A counter is a sum of series that only grow.
type counter struct {
	kind  kind
	of    string  // the service that was asked or called
	bound float64 // of a bucket, in seconds
}

type kind int

const (
	requests kind = iota
	failedRequests
	respondedWithin
	calls
	failedCalls
	failedStoreCalls
)

// scrapeAll reads the metrics at each URL, and leaves out those that didn't come in time.
func scrapeAll(ctx context.Context, urls []string) map[string]*reading {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	readings := map[string]*reading{}
	var mu sync.Mutex
	var calls sync.WaitGroup
	for _, url := range urls {
		calls.Go(func() {
			if r := scrape(ctx, url); r != nil {
				mu.Lock()
				defer mu.Unlock()
				readings[url] = r
			}
		})
	}
	calls.Wait()
	return readings
}

func scrape(ctx context.Context, url string) *reading {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil
	}
	res, err := direct.Client.Do(req)
	if err != nil {
		return nil
	}
	defer res.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(io.LimitReader(res.Body, maxMetrics))
	if err != nil || res.StatusCode != http.StatusOK {
		return nil
	}
	r := &reading{
		counters: map[counter]float64{}, states: map[string]string{}, logs: map[string]string{},
		heads: map[string]eventstore.Offsets{}, offsets: map[string]eventstore.Offsets{},
	}
	for name, family := range families {
		for _, metric := range family.GetMetric() {
			r.add(name, metric)
		}
	}
	return r
}

func (r *reading) add(name string, metric *dto.Metric) {
	labels := map[string]string{}
	for _, label := range metric.GetLabel() {
		labels[label.GetName()] = label.GetValue()
	}
	count := func(kind kind, of string, when bool) {
		if when {
			r.counters[counter{kind: kind, of: of}] += metric.GetCounter().GetValue()
		}
	}
	place := func(all map[string]eventstore.Offsets, name string) {
		if partition, err := strconv.Atoi(labels["partition"]); err == nil {
			keepHighest(all, name, eventstore.Offsets{partition: int64(metric.GetGauge().GetValue())})
		}
	}
	switch name {
	case "chirper_http_requests_total":
		count(requests, labels["service"], true)
		count(failedRequests, labels["service"], labels["code"] >= "500")
	case "chirper_http_request_duration_seconds":
		for _, bucket := range metric.GetHistogram().GetBucket() {
			r.counters[counter{respondedWithin, labels["service"], bucket.GetUpperBound()}] += float64(bucket.GetCumulativeCount())
		}
	case "chirper_sync_calls_total":
		count(calls, labels["to"], true)
		count(failedCalls, labels["to"], labels["outcome"] != "ok")
	case "chirper_store_calls_total":
		count(failedStoreCalls, "", labels["outcome"] != "ok")
	case "chirper_log_head_offset":
		place(r.heads, labels["log"])
	case "chirper_consumer_offset":
		place(r.offsets, labels["consumer"])
	case "chirper_consumer_state":
		r.states[labels["consumer"]], r.logs[labels["consumer"]] = labels["state"], labels["log"]
	case "process_resident_memory_bytes":
		r.memory = metric.GetGauge().GetValue()
	}
}

// keepHighest keeps the greater offset of each partition, since instances see the same ones a moment apart.
func keepHighest(all map[string]eventstore.Offsets, name string, offsets eventstore.Offsets) {
	if all[name] == nil {
		all[name] = eventstore.Offsets{}
	}
	for partition, offset := range offsets {
		all[name][partition] = max(all[name][partition], offset)
	}
}
