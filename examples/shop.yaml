# Order numbers: snowflakes, which sort by time.
apiVersion: firn.dev/v1alpha1
kind: IdGenerator
metadata:
  name: orders
---
# Ticket numbers: small integers, from 1.
apiVersion: firn.dev/v1alpha1
kind: SegmentPool
metadata:
  name: tickets
spec:
  start: 1
