{{- define "goodspend.name" -}}
{{- ternary .Release.Name (printf "%s-goodspend" .Release.Name) (contains "goodspend" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "goodspend.labels" -}}
app.kubernetes.io/name: goodspend, app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}
