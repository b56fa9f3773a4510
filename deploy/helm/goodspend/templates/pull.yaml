{{- if .Values.pull.enabled }}
{{ include "goodspend.deployment" (list . "pull") }}
          args: ["pull", "--every", {{ quote .Values.pull.every }}]
          envFrom:
            - secretRef: {name: {{ quote .Values.secrets.sources }}, optional: true}
            - secretRef: {name: {{ quote .Values.secrets.notify }}, optional: true}
          livenessProbe: # every round leaves a note, even if it fails; none for 6 hours means a hang
            exec:
              command: ["sh", "-c", "find \"$GOODSPEND_HOME/pulls\" -type f -mmin -360 | grep -q ."]
            initialDelaySeconds: 21600
            periodSeconds: 300
            timeoutSeconds: 10
{{- end }}
