{{- if ge (int .Values.cluster.index) (int .Values.cluster.count) }}
{{- fail "cluster.index must be below cluster.count: count from 0" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "firn.metadata" (list . "firn-operator") | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "firn.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "firn.selector" "operator" | nindent 8 }}
        {{- include "firn.labels" . | nindent 8 }}
        # Sidecars reach it around the mesh, and it has TLS of its own.
        sidecar.istio.io/inject: "false"
      annotations: {linkerd.io/inject: disabled}
    spec:
      serviceAccountName: firn-operator
      enableServiceLinks: false
      {{- include "firn.pullSecrets" . | nindent 6 }}
      priorityClassName: {{ .Values.operator.priorityClassName | default "firn-operator" | quote }}
      nodeSelector: {{ merge (dict "kubernetes.io/os" "linux") .Values.operator.nodeSelector | toJson }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      affinity: {{ toJson .Values.operator.affinity }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "firn.selector" "operator" | nindent 14 }}
        {{- end }}
      containers:
        - name: operator
          image: {{ include "firn.image" (list . "operator") | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - {name: FIRN_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: FIRN_CLUSTER_DOMAIN, value: {{ .Values.clusterDomain | default "cluster.local" | quote }}}
            - {name: FIRN_WEBHOOK_PORT, value: {{ include "firn.webhookPort" . | quote }}}
            - {name: FIRN_SIDECAR_IMAGE, value: {{ include "firn.image" (list . "sidecar") | quote }}}
            - {name: FIRN_SIDECAR_PULL_POLICY, value: {{ .Values.image.pullPolicy | quote }}}
            - {name: FIRN_SIDECAR_RESOURCES, value: {{ toJson .Values.sidecar.resources | quote }}}
            - {name: FIRN_SIDECAR_GUARANTEED_CPU, value: {{ .Values.sidecar.guaranteedCpu | quote }}}
            - {name: FIRN_SIDECAR_PULL_SECRETS, value: {{ join "," .Values.image.pullSecrets | quote }}}
            - {name: FIRN_SIDECAR_BYPASSES_MESH, value: {{ .Values.sidecar.bypassMesh | quote }}}
            - {name: FIRN_CLUSTER_INDEX, value: {{ .Values.cluster.index | quote }}}
            - {name: FIRN_CLUSTER_COUNT, value: {{ .Values.cluster.count | quote }}}
            - {name: FIRN_CLUSTER_WAS_ALONE, value: {{ .Values.cluster.wasAlone | quote }}}
            - {name: FIRN_CONFIRM_NEW_POOLS, value: {{ ne (toString .Values.confirmNewPools) "false" | quote }}}
            # A pod's /dev/shm outlives its containers, as an emptyDir does, but keeps no node from being drained.
            - {name: FIRN_MARKS_FILE, value: /dev/shm/marks}
            - {name: FIRN_SECRET_NAMES, value: {{ join "," .Values.secretNames | quote }}}
            - {name: FIRN_SQL_HOSTS, value: {{ join "," .Values.sql.hosts | quote }}}
            - {name: FIRN_CERTIFICATE_RENEWAL, value: {{ .Values.operator.certificateRenewal | quote }}}
            {{- if .Values.chronyRelay.enabled }}
            - {name: FIRN_CHRONY_RELAY_PORT, value: {{ .Values.chronyRelay.port | quote }}}
            {{- end }}
          ports:
            - {name: https, containerPort: 7414}
            - {name: webhook, containerPort: {{ include "firn.webhookPort" . }}}
            - {name: metrics, containerPort: 8080}
          # /healthz fails for a stopped informer, a stalled heartbeat controller or a dead HTTPS port. It passes during
          # an outage of the API server and under load, which a restart would not cure.
          startupProbe:
            httpGet: &health {path: /healthz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe: {httpGet: *health, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {httpGet: *health, timeoutSeconds: 5, failureThreshold: 6}
          lifecycle:
            # Keeps serving until the Service has stopped routing to it.
            preStop:
              sleep: {seconds: 3}
          resources: {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext: {{- include "firn.restricted" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
