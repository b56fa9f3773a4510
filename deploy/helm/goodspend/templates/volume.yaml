{{- if not .Values.volume.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "goodspend.name" . }}
  annotations:
    helm.sh/resource-policy: keep # closed statements must outlive `helm uninstall`
spec:
  # A block volume, mounted on one node: the writer's lock must not depend on a network file system.
  accessModes: [ReadWriteOnce]
  {{- with .Values.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .Values.volume.size }} }
{{- end }}
