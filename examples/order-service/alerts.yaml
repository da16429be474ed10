# Prometheus alert rules for idgen.
#
# The first rule suits the default idgen.runway of 60 s. For more time to react, raise both. A node that has just started
# holds few ids on purpose, so the rule also asks for failing reservations.
groups:
  - name: idgen
    rules:
      - alert: IdRunwayLow
        expr: idgen_runway_seconds < 45 and increase(idgen_reservation_failures_total[2m]) > 0
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.key }} runs out of ids in {{ $value | humanizeDuration }}"
      - alert: IdRangeNearlyUsed
        expr: max by (job, key) (idgen_range_used_ratio) > 0.8
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.key }} has used {{ $value | humanizePercentage }} of its ids; widen its column"
      - alert: IdTakeoverHoleNearlyUsed
        expr: max by (job, key) (idgen_takeover_hole_used_ratio) > 0.8
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.key }} has used {{ $value | humanizePercentage }} of its hole; finish the takeover"
      - alert: IdCallersTimeOut
        expr: increase(idgen_timeouts_total[5m]) > 0
        labels: {severity: page}
      - alert: IdStoreDown
        expr: idgen_store_up == 0
        for: 2m
        labels: {severity: ticket}
      - alert: IdAlreadyTaken
        expr: increase(idgen_collisions_total[1h]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Rows of {{ $labels.key }} got their ids elsewhere; the log says what probably happened"
      - alert: IdInsertRefused
        expr: increase(idgen_mybatis_refusals_total[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "idgen refused a MyBatis statement; its exception, or the summary at start-up, names the fix"
      - alert: IdCounterRewound
        expr: increase(idgen_store_rewinds_total[1h]) > 0
        labels: {severity: page}
        annotations:
          summary: "A store lost changes; check the ids issued around that time for duplicates"
