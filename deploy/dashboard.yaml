apiVersion: apps/v1
kind: Deployment
metadata:
  name: goodspend-dashboard
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: goodspend, app.kubernetes.io/component: dashboard}
  template:
    metadata:
      labels: {app.kubernetes.io/name: goodspend, app.kubernetes.io/component: dashboard}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001 # keep it, since the files are private to their user
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: dashboard
          image: goodspend
          args: ["serve", "--address", "0.0.0.0", "--no-browser"]
          envFrom:
            - secretRef: {name: goodspend-sign-in}
            - secretRef: {name: goodspend-sources, optional: true}
            - secretRef: {name: goodspend-notify, optional: true}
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
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /data/goodspend.toml, subPath: goodspend.toml}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: goodspend}}
        - {name: settings, configMap: {name: goodspend-settings}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: goodspend
  labels: {app.kubernetes.io/name: goodspend}
spec:
  selector: {app.kubernetes.io/name: goodspend, app.kubernetes.io/component: dashboard}
  ports:
    - {name: http, port: 80, targetPort: http} # the pages, /api/v1, /mcp and /metrics
