# For the Prometheus Operator. The Secret has a token from `goodspend token create prometheus --admin --read-only`.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: goodspend
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: goodspend}
  endpoints:
    - port: http
      interval: 2m
      scrapeTimeout: 1m
      honorLabels: true # else the target's `service` would take the place of Goodspend's
      authorization:
        credentials: {name: goodspend-metrics, key: token}
