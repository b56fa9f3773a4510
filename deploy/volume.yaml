apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: goodspend
spec:
  # A block volume, mounted on one node: the writer's lock must not depend on a network file system.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
