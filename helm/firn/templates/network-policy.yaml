{{/* A policy sees the port of the DNS server's pod, which is 5353 on OpenShift. */}}
{{- define "firn.dns" -}}
ports: [{{ range list 53 5353 }}{port: {{ . }}, protocol: UDP}, {port: {{ . }}, protocol: TCP}, {{ end }}]
{{- end }}

{{- define "firn.toOperator" -}}
- {{ include "firn.dns" . }}
- ports: [{port: 7414}]
  to:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}}
      podSelector:
        matchLabels: {{- include "firn.selector" "operator" | nindent 10 }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
---
# No selector can name the API server, so these rules go by port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "firn.metadata" (list . "firn-operator") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "firn.selector" "operator" | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: https}, {port: webhook}, {port: metrics}]
  egress:
    - {{ include "firn.dns" . }}
    {{- range .Values.networkPolicy.apiServerPorts }}
    - ports: [{port: {{ . }}}]
    {{- end }}
    {{- range .Values.sql.hosts }}
    - ports: [{port: {{ splitList ":" . | last }}}]
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "firn.metadata" (list . "firn-test") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "firn.selector" "test" | nindent 6 }}
  policyTypes: [Egress]
  egress: {{- include "firn.toOperator" . | nindent 4 }}
{{- range $namespace := .Values.networkPolicy.namespaces }}
{{- range $name, $operator := dict "firn-sidecars" "NotIn" "firn-embedded" "In" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ $namespace | quote }}
  labels: {{- include "firn.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchLabels: {firn.dev/injected: "true"}
    matchExpressions: [{key: firn.dev/mode, operator: {{ $operator }}, values: [embedded]}]
  policyTypes: [Ingress, Egress]
  ingress:
    # In an embedded pod, port 7411 may be the application's own, so only a port with this name is opened.
    - ports: [{port: firn-status}{{ if eq $name "firn-sidecars" }}, {port: 7411}{{ end }}]
  egress:
    {{- include "firn.toOperator" $ | nindent 4 }}
    {{- if $.Values.chronyRelay.enabled }}
    - ports: [{port: {{ $.Values.chronyRelay.port }}}]
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
