apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: goodspend
resources: [volume.yaml, dashboard.yaml]
images:
  - name: goodspend
    newName: registry.example.com/goodspend
    newTag: 0.2.0
configMapGenerator:
  - name: goodspend-settings
    files: [goodspend.toml]
