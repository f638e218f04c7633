{{- define "firn.monitoringMetadata" -}}
{{ include "firn.metadata" . }}
{{- with (first .).Values.monitoring.labels }}
{{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- if .Values.monitoring.podMonitors }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "firn.monitoringMetadata" (list . "firn-operator") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "firn.selector" "operator" | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "firn.monitoringMetadata" (list . "firn-sidecars") | nindent 2 }}
spec:
  namespaceSelector: {any: true}
  selector:
    matchLabels: {firn.dev/injected: "true"}
  podMetricsEndpoints:
    - port: firn-status
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
{{- end }}

{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "firn.monitoringMetadata" (list . "firn") | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "docs/alerts.md" .Values.monitoring.runbookUrl | trim | nindent 2 }}
{{- end }}

{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "firn.monitoringMetadata" (list . "firn-dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data: {{- (.Files.Glob "files/dashboard.json").AsConfig | replace "dashboard.json:" "firn.json:" | nindent 2 }}
{{- end }}
