apiVersion: v2
name: goodspend
description: What your Kubernetes GPU money bought.
type: application
version: 0.1.0
appVersion: 0.1.0
