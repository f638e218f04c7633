{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "gateway.metadata" . | nindent 2 }}
spec:
  podSelector: &replicas
    matchLabels: {{- include "gateway.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 7410}, {port: 7412}]
      {{- with .Values.networkPolicy.from }}
      from: {{ toJson . }}
      {{- end }}
    # Replicas forward the requests for a pool with global order to each other.
    - from: [{podSelector: *replicas}]
      ports: [{port: 7410}]
    # Scrapes, from inside the cluster.
    - from: [{namespaceSelector: {}}]
      ports: [{port: 7411}]
  egress:
    - to: [{podSelector: *replicas}]
      ports: [{port: 7410}]
    - to:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/name: firn, app.kubernetes.io/component: operator}
      ports: [{port: 7414}]
    # DNS, and the node's chrony relay on its default port.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}, {port: 7413}]
{{- end }}
