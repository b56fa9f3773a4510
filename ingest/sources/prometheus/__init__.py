"""Prometheus, Thanos, Mimir and VictoriaMetrics as a source of metrics and derived `load` holds."""
