apiVersion: v1
kind: Service
metadata:
  {{- include "gateway.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  selector: {{- include "gateway.selector" . | nindent 4 }}
  {{- with .Values.service }}
  type: {{ .type }}
  {{- if eq $.Values.kind "DaemonSet" }}
  internalTrafficPolicy: Local
  {{- if ne .type "ClusterIP" }}
  externalTrafficPolicy: Local
  {{- end }}
  {{- end }}
  {{- with .loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  # The status port asks for no key, so it is left out.
  ports:
    - name: {{ ternary "http" "https" (empty $.Values.tls.secretName) }}
      port: {{ .httpPort }}
      targetPort: http
      {{- with .httpNodePort }}
      nodePort: {{ . }}
      {{- end }}
    {{- if .redisPort }}
    - name: tcp-redis
      port: {{ .redisPort }}
      targetPort: redis
      {{- with .redisNodePort }}
      nodePort: {{ . }}
      {{- end }}
    {{- end }}
  {{- end }}
