apiVersion: firn.dev/v1alpha1
kind: SegmentPool
metadata: {name: tickets}
spec: {start: 500}
---
apiVersion: firn.dev/v1alpha1
kind: SegmentPool
metadata: {name: codes}
spec: {start: 7, encoding: {prefix: test_}}
