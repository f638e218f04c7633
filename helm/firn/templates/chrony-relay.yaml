{{- if .Values.chronyRelay.enabled }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "firn.metadata" (list . "firn-chrony-relay") | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "firn.selector" "chrony-relay" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "firn.selector" "chrony-relay" | nindent 8 }}
        {{- include "firn.labels" . | nindent 8 }}
    spec:
      # chronyd answers only on the node's loopback.
      hostNetwork: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- include "firn.pullSecrets" . | nindent 6 }}
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - operator: Exists
      containers:
        - name: relay
          image: {{ include "firn.image" (list . "sidecar") | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [chrony-relay]
          env:
            - name: FIRN_RELAY_ADDRESS
              valueFrom:
                fieldRef: {fieldPath: status.hostIP}
            - {name: FIRN_RELAY_PORT, value: {{ .Values.chronyRelay.port | quote }}}
            - {name: FIRN_CHRONY_PORT, value: {{ .Values.chronyRelay.chronyPort | quote }}}
          ports:
            - {name: relay, containerPort: {{ .Values.chronyRelay.port }}}
          readinessProbe:
            httpGet: &health {path: /livez, port: relay}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe: {httpGet: *health, timeoutSeconds: 5, failureThreshold: 6}
          resources: {{- toYaml .Values.chronyRelay.resources | nindent 12 }}
          securityContext: {{- include "firn.restricted" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
{{- end }}
