{{- /* The rules that values.schema.json cannot state, or not with a clear message. */ -}}
{{- with .Values }}
{{- if not .ids }}
{{- fail "ids is empty: list what the gateway serves, as in --set 'ids={orders,invoices}'" }}
{{- end }}
{{- if not (or .keys.secretName .anonymous.names) }}
{{- fail "keys.secretName is empty, so nobody could draw: name a Secret of keys, or open some names with anonymous.names" }}
{{- end }}
{{- if and .autoscaling.enabled (eq .kind "DaemonSet") }}
{{- fail "autoscaling.enabled needs kind Deployment: a DaemonSet has one replica on each node" }}
{{- end }}
{{- if and .autoscaling.enabled (not (dig "requests" "cpu" "" .resources)) }}
{{- fail "autoscaling.enabled needs resources.requests.cpu, which its target is a share of" }}
{{- end }}
{{- if gt (int .autoscaling.minReplicas) (int .autoscaling.maxReplicas) }}
{{- fail "autoscaling.minReplicas must be at most autoscaling.maxReplicas" }}
{{- end }}
{{- if eq (int .service.httpPort) (int .service.redisPort) }}
{{- fail "service.httpPort and service.redisPort must differ" }}
{{- end }}
{{- if and (eq .service.type "ClusterIP") (or .service.httpNodePort .service.redisNodePort) }}
{{- fail "service.httpNodePort and service.redisNodePort need service.type NodePort or LoadBalancer" }}
{{- end }}
{{- if and (ne .service.type "LoadBalancer") .service.loadBalancerSourceRanges }}
{{- fail "service.loadBalancerSourceRanges needs service.type LoadBalancer, and would limit nobody here" }}
{{- end }}
{{- end }}
{{- if not (regexMatch "^[a-z][-a-z0-9]*$" .Release.Name) }}
{{- fail "the release's name is also the Service's: begin it with a letter, and use only letters, digits and -" }}
{{- end }}
