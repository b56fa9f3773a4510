apiVersion: apps/v1
kind: Deployment
metadata:
  name: goodspend-pull
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: goodspend, app.kubernetes.io/component: pull}
  template:
    metadata:
      labels: {app.kubernetes.io/name: goodspend, app.kubernetes.io/component: pull}
    spec:
      affinity:
        podAffinity: # both pods mount the volume, so they share a node
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: goodspend}
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001 # the same in both pods, since the files are private to their user
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: pull
          image: goodspend
          args: ["pull", "--every", "15m"]
          envFrom:
            - secretRef: {name: goodspend-sources, optional: true}
            - secretRef: {name: goodspend-notify, optional: true}
          livenessProbe: # every round leaves a note, even if it fails; none for 6 hours means a hang
            exec:
              command: ["sh", "-c", "find \"$GOODSPEND_HOME/pulls\" -type f -mmin -360 | grep -q ."]
            initialDelaySeconds: 21600
            periodSeconds: 300
            timeoutSeconds: 10
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 3Gi}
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
