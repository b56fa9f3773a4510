apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "goodspend.name" . }}-settings
data:
  goodspend.toml: {{ toJson .Values.settings }}
