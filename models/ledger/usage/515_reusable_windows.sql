-- One row per window whose sweep the next build can reuse, with a digest of its evidence, segments and sessions too.
-- Left out are Spark's, and those in which a later step needs each request's own times.
-- needs: window_digests
with parts as (
    select pod_window, hash(pod_window, evidence) as digest from evidence
    union all select pod_window, hash(s) from segments as s
    union all select pod_window, hash(segment, session_id) from open_holds where kind = 'session'
),
digests as (
    select workload_window, hash(sum(digest)) as segments_digest from parts join evidence using (pod_window) group by all
),
left_out as (
    select workload_window from spark_windows
    union select workload_window from workload_settings where session_timeout_s is not null
    union select workload_window from undecided semi join (from target_windows where not names_pod) using (workload_window)
    union select workload_window from (from open_holds semi join day_steps using (session_id)) join evidence using (pod_window)
)
from window_digests
join digests using (workload_window)
anti join left_out using (workload_window)
anti join long_request_days using (day)
