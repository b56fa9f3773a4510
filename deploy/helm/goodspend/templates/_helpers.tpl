{{- define "goodspend.name" -}}
{{- ternary .Release.Name (printf "%s-goodspend" .Release.Name) (contains "goodspend" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "goodspend.labels" -}}
app.kubernetes.io/name: goodspend, app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* A Deployment up to its one container's own fields. It takes the chart's context and the component's name. */}}
{{- define "goodspend.deployment" -}}
{{- $component := index . 1 }}
{{- with index . 0 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "goodspend.name" . }}-{{ $component }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: { {{ include "goodspend.labels" . }}, app.kubernetes.io/component: {{ $component }} }
  template:
    metadata:
      labels: { {{ include "goodspend.labels" . }}, app.kubernetes.io/component: {{ $component }} }
      annotations: # a mounted file does not follow its ConfigMap, so an edit must restart the pod
        checksum/settings: {{ .Values.settings | sha256sum | quote }}
    spec:
      affinity:
        podAffinity: # both pods mount the volume, so they share a node
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: { {{ include "goodspend.labels" . }} }
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001 # the same in both pods, since the files are private to their user
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.volume.existingClaim | default (include "goodspend.name" .) | quote }}
        - name: settings
          configMap:
            name: {{ include "goodspend.name" . }}-settings
        - {name: scratch, emptyDir: {}}
      containers:
        - name: {{ $component }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          resources: {{ toJson (index .Values $component).resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /data/goodspend.toml, subPath: goodspend.toml}
            - {name: scratch, mountPath: /tmp}
{{- end }}
{{- end }}
