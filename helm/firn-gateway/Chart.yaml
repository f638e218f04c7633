apiVersion: v2
name: firn-gateway
description: Serves Firn's IDs behind a Service, to callers with keys
type: application
# The build copies both versions from the root pom.xml.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
