apiVersion: v2
name: firn
description: Unique 64-bit IDs for Kubernetes pods
type: application
# The build copies both versions from the root pom.xml.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
