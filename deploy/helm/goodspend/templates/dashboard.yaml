apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "goodspend.name" . }}-dashboard
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: { {{ include "goodspend.labels" . }}, app.kubernetes.io/component: dashboard }
  template:
    metadata:
      labels: { {{ include "goodspend.labels" . }}, app.kubernetes.io/component: dashboard }
      annotations: # a mounted file does not follow its ConfigMap, so an edit must restart the pod
        checksum/settings: {{ .Values.settings | sha256sum | quote }}
    spec:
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
        runAsUser: 10001 # keep it, since the files are private to their user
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
        - name: dashboard
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          resources: {{ toJson .Values.dashboard.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /data/goodspend.toml, subPath: goodspend.toml}
            - {name: scratch, mountPath: /tmp}
          args:
            - serve
            - --address
            - 0.0.0.0
            - --no-browser
            {{- if not .Values.pull.enabled }}
            - --no-pull
            {{- else if ne .Values.pull.every "15m" }}
            - --every={{ .Values.pull.every }}
            {{- end }}
          envFrom:
            - secretRef: {name: {{ quote .Values.secrets.signIn }} }
            - secretRef: {name: {{ quote .Values.secrets.sources }}, optional: true}
            - secretRef: {name: {{ quote .Values.secrets.notify }}, optional: true}
          ports:
            - {name: http, containerPort: 8501}
          startupProbe:
            httpGet: {path: /_stcore/health, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /_stcore/health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /_stcore/health, port: http}
            timeoutSeconds: 10
            failureThreshold: 12
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "goodspend.name" . }}
  labels: { {{ include "goodspend.labels" . }} }
spec:
  selector: { {{ include "goodspend.labels" . }}, app.kubernetes.io/component: dashboard }
  ports:
    - {name: http, port: 80, targetPort: http} # the pages, /api/v1, /mcp and /metrics
