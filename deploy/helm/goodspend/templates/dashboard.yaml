{{ include "goodspend.deployment" (list . "dashboard") }}
          args: ["serve", "--address", "0.0.0.0", "--no-browser"]
          envFrom:
            - secretRef: {name: {{ quote .Values.secrets.signIn }} }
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
