apiVersion: v2
name: goodspend
description: What your Kubernetes GPU money bought.
type: application
version: 0.2.0
appVersion: 0.2.0
