{{- /* It is there even when empty, so that opening or closing a name restarts no pod. */}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "gateway.metadata" . | nindent 2 }}
data:
  chart-anonymous.yaml: {{ ternary (dict) (dict "anonymous" .Values.anonymous) (empty .Values.anonymous.names) | toJson | quote }}
