{{- if ge (int .Values.cluster.index) (int .Values.cluster.count) }}
{{- fail "cluster.index must be below cluster.count: count from 0" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: firn-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "firn.labels" . | nindent 4 }}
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
    spec:
      serviceAccountName: firn-operator
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "firn.selector" "operator" | nindent 14 }}
      containers:
        - name: operator
          image: {{ include "firn.image" (list . "operator") | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - {name: FIRN_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: FIRN_SIDECAR_IMAGE, value: {{ include "firn.image" (list . "sidecar") | quote }}}
            - {name: FIRN_SIDECAR_PULL_POLICY, value: {{ .Values.image.pullPolicy | quote }}}
            - {name: FIRN_SIDECAR_RESOURCES, value: {{ toJson .Values.sidecar.resources | quote }}}
            - {name: FIRN_CLUSTER_INDEX, value: {{ .Values.cluster.index | quote }}}
            - {name: FIRN_CLUSTER_COUNT, value: {{ .Values.cluster.count | quote }}}
            - {name: FIRN_CLUSTER_WAS_ALONE, value: {{ .Values.cluster.wasAlone | quote }}}
            - {name: FIRN_SECRET_NAMES, value: {{ join "," .Values.secretNames | quote }}}
            - {name: FIRN_SQL_HOSTS, value: {{ join "," .Values.sql.hosts | quote }}}
            - {name: FIRN_CERTIFICATE_RENEWAL, value: {{ .Values.operator.certificateRenewal | quote }}}
            {{- if .Values.chronyRelay.enabled }}
            - {name: FIRN_CHRONY_RELAY_PORT, value: {{ .Values.chronyRelay.port | quote }}}
            {{- end }}
          ports:
            - {name: https, containerPort: 8443}
          startupProbe:
            httpGet: &health {path: /healthz, port: https, scheme: HTTPS}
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
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 16Mi}
