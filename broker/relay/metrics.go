package relay

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tabwarden/broker/relay/hub"
)

// metrics are counts and times. They name no device and no app.
type metrics struct {
	calls    *prometheus.HistogramVec
	refusals *prometheus.CounterVec
	handler  http.Handler
}

func newMetrics(devices *hub.Hub) *metrics {
	all := prometheus.NewRegistry()
	all.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(all)
	add.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "tabwarden_relay_devices",
		Help: "Devices whose tunnel this replica holds.",
	}, func() float64 { return float64(devices.Held()) })
	return &metrics{
		calls: add.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "tabwarden_relay_call_seconds",
			Help:    "MCP requests that entered at this replica, by outcome: answered, NOT_FORWARDED or OUTCOME_UNKNOWN.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
		}, []string{"outcome"}),
		refusals: add.NewCounterVec(prometheus.CounterOpts{
			Name: "tabwarden_relay_refusals_total",
			Help: "Requests answered with an HTTP error, by problem code.",
		}, []string{"code"}),
		handler: promhttp.HandlerFor(all, promhttp.HandlerOpts{}),
	}
}
