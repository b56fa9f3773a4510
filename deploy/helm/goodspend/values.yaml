# No image is published: build the Dockerfile, push it to your registry and name it here.
image:
  repository: registry.example.com/goodspend
  tag: "" # by default the chart's appVersion
  pullSecrets: [] # names of Secrets

# The names of Secrets that you make. Their keys become environment variables.
secrets:
  signIn: goodspend-sign-in # the pod does not start without it
  sources: goodspend-sources # the sources' tokens and passwords; optional
  notify: goodspend-notify # each channel's url_env; optional

volume:
  size: 50Gi
  storageClass: "" # a block volume; by default the cluster's
  existingClaim: ""

dashboard:
  resources: # for the pages and the pulls together
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 6Gi}

pull:
  enabled: true
  every: 15m

nodeSelector: {}
tolerations: []

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# For the Prometheus Operator. The Secret has a token under the key `token`.
serviceMonitor:
  enabled: false
  tokenSecret: goodspend-metrics
  labels: {}

# The text of goodspend.toml. Give yours with --set-file settings=goodspend.toml.
settings: |
  # Replace the example addresses and names. Secrets go in the Secrets, never here.

  [opencost]
  url = "http://opencost.opencost.svc:9003"
  cluster = "prod"

  [prometheus]
  url = "http://prometheus-operated.monitoring.svc:9090"
  cluster = "prod"

  # Each channel's address is a variable in the Secret goodspend-notify.
  # [notify.finops]
  # url_env = "FINOPS_SLACK_URL"

  [access]
  admins = ["group:finops"]

  [access.teams]
  search = ["group:search"]

  [access.oidc]
  metadata_url = "https://login.example.com/.well-known/openid-configuration"
  client_id = "goodspend"
  public_url = "https://goodspend.example.com"
