apiVersion: apps/v1
kind: {{ .Values.kind }}
metadata: {{- include "gateway.metadata" . | nindent 2 }}
spec:
  {{- if and (eq .Values.kind "Deployment") (not .Values.autoscaling.enabled) }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  # A replica stops only when its successor has IDs.
  {{ ternary "strategy" "updateStrategy" (eq .Values.kind "Deployment") }}:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "gateway.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "gateway.labels" . | fromYaml) .Values.podLabels | toJson }}
      # From these the webhook gives the pod its token, the operator's CA and a volume for checkpoints.
      annotations: {{ merge (dict "firn.dev/ids" (join ", " .Values.ids) "firn.dev/mode" "embedded") .Values.podAnnotations | toJson }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 25 }}
      imagePullSecrets: [{{ range .Values.image.pullSecrets }}{name: {{ . | quote }}}, {{ end }}]
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{ merge (dict "kubernetes.io/os" "linux") .Values.nodeSelector | toJson }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      {{- if eq .Values.kind "Deployment" }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "gateway.selector" $ | nindent 14 }}
        {{- end }}
      {{- end }}
      containers:
        - name: gateway
          image: {{ printf "%s/firn-sidecar:%s" .Values.image.registry (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [gateway]
          env:
            - {name: _JAVA_OPTIONS, value: "-XX:VMOptionsFile=/app/gateway.options"}
            - name: FIRN_POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - {name: FIRN_KEYS, value: /etc/firn/keys}
            {{- if .Values.tls.secretName }}
            - {name: FIRN_TLS_DIR, value: /etc/firn/tls}
            {{- end }}
            - {name: FIRN_DRAIN_SECONDS, value: {{ .Values.drainSeconds | quote }}}
            - {name: FIRN_SHOW_NAMES, value: {{ .Values.monitoring.showNames | quote }}}
          ports:
            - {name: http, containerPort: 7410}
            - {name: firn-status, containerPort: 7411}
            - {name: redis, containerPort: 7412}
          volumeMounts:
            - {name: keys, mountPath: /etc/firn/keys, readOnly: true}
            {{- if .Values.tls.secretName }}
            - {name: tls, mountPath: /etc/firn/tls, readOnly: true}
            {{- end }}
          startupProbe:
            httpGet: &alive {path: /livez, port: firn-status}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe: {httpGet: *alive, timeoutSeconds: 5, failureThreshold: 6}
          # It passes from the first grant of every listed name until the drain, also while the operator is down.
          readinessProbe:
            httpGet: {path: /readyz, port: firn-status}
            periodSeconds: 2
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          terminationMessagePolicy: FallbackToLogsOnError
      volumes:
        - name: keys
          projected:
            sources:
              - configMap: {name: {{ .Release.Name | quote }}}
              {{- with .Values.keys.secretName }}
              - secret: {name: {{ . | quote }}}
              {{- end }}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret: {secretName: {{ . | quote }}}
        {{- end }}
