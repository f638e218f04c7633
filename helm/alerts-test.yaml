# For promtool. Each alert has a series that fires it, one that nearly does, and a time at which it is quiet.
rule_files: [firn/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'firn_clock_rollback_seconds_count{namespace="shop",pod="far"}', values: 0 0 1x20}
      - {series: 'firn_clock_rollback_seconds_bucket{namespace="shop",pod="far",le="0.01"}', values: 0x22}
      - {series: 'firn_clock_rollback_seconds_count{namespace="shop",pod="near"}', values: 0 0 1x20}
      - {series: 'firn_clock_rollback_seconds_bucket{namespace="shop",pod="near",le="0.01"}', values: 0 0 1x20}
    alert_rule_test:
      - {alertname: FirnClockRolledBack, eval_time: 20m}
      - alertname: FirnClockRolledBack
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, pod: far}
            exp_annotations:
              summary: The clock under pod shop/far stepped back by over 10 ms.
              runbook_url: docs/alerts.md#firnclockrolledback
  - interval: 1m
    input_series:
      - {series: 'firn_clock_health{node="a",pod="x",state="Unsynchronized"}', values: 1x20}
      - {series: 'firn_clock_health{node="a",pod="y",state="Unsynchronized"}', values: 1x20}
      - {series: 'firn_clock_health{node="b",pod="z",state="Unknown"}', values: 1x20}
    alert_rule_test:
      - {alertname: FirnClockUnsynchronized, eval_time: 14m}
      - alertname: FirnClockUnsynchronized
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, node: a}
            exp_annotations:
              summary: The clock of node a is not synchronized.
              runbook_url: docs/alerts.md#firnclockunsynchronized
  - interval: 1m
    input_series:
      - {series: 'firn_grant_failing{resource="shop/a",pod="x"}', values: 1x5}
      - {series: 'firn_grant_failing{resource="shop/a",pod="y"}', values: 1x5}
      - {series: 'firn_grant_failing{resource="shop/b",pod="x"}', values: 1 0 1 0 1}
    alert_rule_test:
      - {alertname: FirnExtensionsFailing, eval_time: 1m}
      - alertname: FirnExtensionsFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, resource: shop/a}
            exp_annotations:
              summary: 2 pods get no grants of shop/a, and will run out.
              runbook_url: docs/alerts.md#firnextensionsfailing
  - interval: 1m
    input_series:
      - {series: 'firn_workers_leased{resource="shop/a"}', values: 80x20}
      - {series: 'firn_workers{resource="shop/a"}', values: 100x20}
      - {series: 'firn_workers_leased{resource="shop/b"}', values: 75x20}
      - {series: 'firn_workers{resource="shop/b"}', values: 100x20}
    alert_rule_test:
      - {alertname: FirnWorkersRunningOut, eval_time: 14m}
      - alertname: FirnWorkersRunningOut
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, resource: shop/a}
            exp_annotations:
              summary: 80% of the workerIds of shop/a are leased.
              runbook_url: docs/alerts.md#firnworkersrunningout
  - interval: 1m
    input_series:
      - {series: 'firn_pool_used_ratio{resource="shop/a"}', values: 0.8x10}
      - {series: 'firn_pool_used_ratio{resource="shop/b"}', values: 0.7x10}
    alert_rule_test:
      - {alertname: FirnPoolRunningOut, eval_time: 4m}
      - alertname: FirnPoolRunningOut
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, resource: shop/a}
            exp_annotations:
              summary: 80% of the IDs of shop/a are gone.
              runbook_url: docs/alerts.md#firnpoolrunningout
  - interval: 1m
    input_series:
      - {series: 'firn_layout_end_timestamp_seconds{resource="shop/a"}', values: 31000000x10}
      - {series: 'firn_layout_end_timestamp_seconds{resource="shop/b"}', values: 32000000x10}
    alert_rule_test:
      - {alertname: FirnLayoutRunningOut, eval_time: 4m}
      - alertname: FirnLayoutRunningOut
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, resource: shop/a}
            exp_annotations:
              summary: The layout of shop/a runs out within a year.
              runbook_url: docs/alerts.md#firnlayoutrunningout
  - interval: 1m
    input_series:
      - {series: 'firn_ids_issued_total{resource="shop/a",pod="x"}', values: 0+2700x30}
      - {series: 'firn_ids_issued_total{resource="shop/a",pod="y"}', values: 0+2700x30}
      - {series: 'firn_pool_max_ids_per_second{resource="shop/a"}', values: 100x30}
      - {series: 'firn_ids_issued_total{resource="shop/b",pod="x"}', values: 0+4200x30}
      - {series: 'firn_pool_max_ids_per_second{resource="shop/b"}', values: 100x30}
    alert_rule_test:
      - {alertname: FirnPoolNearMaxRate, eval_time: 10m}
      - alertname: FirnPoolNearMaxRate
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, resource: shop/a}
            exp_annotations:
              summary: shop/a is drawn at 90% of its maxRate.
              runbook_url: docs/alerts.md#firnpoolnearmaxrate
  - interval: 1m
    input_series:
      - {series: 'firn_held{resource="shop/a",pod="x"}', values: 0 1x5}
      - {series: 'firn_held{resource="shop/a",pod="y"}', values: 0 1x5}
      - {series: 'firn_held{resource="shop/b",pod="x"}', values: 0x5}
    alert_rule_test:
      - {alertname: FirnResourceHeld, eval_time: 1m}
      - alertname: FirnResourceHeld
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, resource: shop/a}
            exp_annotations:
              summary: shop/a grants nothing until a person acts.
              runbook_url: docs/alerts.md#firnresourceheld
