package operator

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const scrapeTimeout = time.Second

var (
	headMetric   = prometheus.NewDesc("chirper_log_head_offset", "The offset of a partition's last event.", []string{"log", "partition"}, nil)
	offsetMetric = prometheus.NewDesc("chirper_consumer_offset", "A consumer's stored offset.", []string{"consumer", "log", "partition"}, nil)
	lagMetric    = prometheus.NewDesc("chirper_consumer_lag_events", "How far a consumer is behind; 0 while its source is down.", []string{"consumer", "log"}, nil)
	stateMetric  = prometheus.NewDesc("chirper_consumer_state", "1 for the state that a consumer is in.", []string{"consumer", "log", "state"}, nil)
)

// Describe implements [prometheus.Collector].
func (Instance) Describe(out chan<- *prometheus.Desc) {
	for _, metric := range []*prometheus.Desc{headMetric, offsetMetric, lagMetric, stateMetric} {
		out <- metric
	}
}

// Collect implements [prometheus.Collector]. It asks the store, so all instances report the same.
func (in Instance) Collect(out chan<- prometheus.Metric) {
	gauge := func(metric *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(metric, prometheus.GaugeValue, float64(value), labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	var calls sync.WaitGroup
	defer calls.Wait()
	if in.Log != nil {
		calls.Go(func() {
			heads, _ := in.Log.Heads(ctx) // With the store away, these are the last that it had.
			for partition, head := range heads.Offsets {
				gauge(headMetric, head, in.Log.Name(), strconv.Itoa(partition))
			}
		})
	}
	for _, c := range in.consumers(ctx, scrapeTimeout) {
		name := in.Service + "/" + c.Name
		gauge(lagMetric, c.Lag, name, c.Log)
		gauge(stateMetric, 1, name, c.Log, c.State)
		for partition, offset := range c.Offsets {
			gauge(offsetMetric, offset, name, c.Log, strconv.Itoa(partition))
		}
	}
}
