{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "goodspend.name" . }}
  {{- with .Values.serviceMonitor.labels }}
  labels: {{ toJson . }}
  {{- end }}
spec:
  selector:
    matchLabels: { {{ include "goodspend.labels" . }} }
  endpoints:
    - port: http
      interval: 2m
      scrapeTimeout: 1m
      honorLabels: true # else the target's `service` would take the place of Goodspend's
      authorization:
        credentials: {name: {{ quote .Values.serviceMonitor.tokenSecret }}, key: token}
{{- end }}
