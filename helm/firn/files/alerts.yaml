groups:
  - name: firn
    rules:
      - alert: FirnClockRolledBack
        expr: |
          increase(firn_clock_rollback_seconds_count[10m])
            > ignoring (le) increase(firn_clock_rollback_seconds_bucket{le="0.01"}[10m])
        labels: {severity: warning}
        annotations:
          summary: "The clock under pod {{ $labels.namespace }}/{{ $labels.pod }} stepped back by over 10 ms."
          runbook_url: docs/alerts.md#firnclockrolledback
      - alert: FirnClockUnsynchronized
        expr: max by (node) (firn_clock_health{state="Unsynchronized"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The clock of node {{ $labels.node }} is not synchronized."
          runbook_url: docs/alerts.md#firnclockunsynchronized
      - alert: FirnExtensionsFailing
        expr: count by (resource) (firn_grant_failing == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} pods get no grants of {{ $labels.resource }}, and will run out."
          runbook_url: docs/alerts.md#firnextensionsfailing
      - alert: FirnWorkersRunningOut
        expr: max by (resource) (firn_workers_leased / firn_workers) > 0.75
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the workerIds of {{ $labels.resource }} are leased."
          runbook_url: docs/alerts.md#firnworkersrunningout
      - alert: FirnPoolRunningOut
        expr: max by (resource) (firn_pool_used_ratio) > 0.75
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the IDs of {{ $labels.resource }} are gone."
          runbook_url: docs/alerts.md#firnpoolrunningout
      - alert: FirnLayoutRunningOut
        expr: min by (resource) (firn_layout_end_timestamp_seconds) - time() < 365 * 86400
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The layout of {{ $labels.resource }} runs out within a year."
          runbook_url: docs/alerts.md#firnlayoutrunningout
      - alert: FirnPoolNearMaxRate
        expr: |
          sum by (resource) (rate(firn_ids_issued_total[10m]))
            / max by (resource) (firn_pool_max_ids_per_second) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.resource }} is drawn at {{ $value | humanizePercentage }} of its maxRate."
          runbook_url: docs/alerts.md#firnpoolnearmaxrate
      - alert: FirnResourceHeld
        expr: max by (resource) (firn_held) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.resource }} grants nothing until a person acts."
          runbook_url: docs/alerts.md#firnresourceheld
