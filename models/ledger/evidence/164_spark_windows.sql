-- One row per workload's window that Spark swept, with the newest load that did. Where the bill, lives, holds or replicas
-- have changed since, or it also `has_records` here, its rows no longer say what the pod was doing: only who pays.
-- needs: raw.sweeps
with newest as materialized (
    select *, hash(workload, window_start) as workload_window
    from raw.sweeps
    where window_start <= $end and window_end > $start and part in ('window', 'share')
    qualify load_id = max(load_id) over (partition by workload, window_start)
),
unsweepable as (
    select workload_window
    from newest
    join billed as b using (workload_window, pod)
    join replica_pods as r on r.day = b.day and r.workload = b.workload and r.pod = b.pod
    where not r.is_lead
    union select workload_window from workload_settings where split = 'tokens' or session_timeout_s is not null
),
-- Sweeps of formats 1 to 3 may have no digest of their cuts. Each of their shares must begin at a cut, and where lives
-- or samples came later, no cut of theirs may be unknown to the sweep.
undigested as (from newest where part = 'window' and contains(layout, '/') is not true),
shares as (select workload_window, start from newest semi join undigested using (workload_window) where part = 'share'),
recut as (
    select workload_window
    from shares anti join (select workload_window, unnest([start, "end"]) as start from window_cuts) using (workload_window, start)
    union
    select s.workload_window
    from undigested as s
    join window_cuts as c on c.workload_window = s.workload_window and c."end" < s.window_end
    join raw.revisions as r on r.kind = c.source and r.load_id > s.load_id and r.start < s.window_end and r."end" > s.window_start
    semi join raw.loads as l on l.id = r.load_id and l.undone_at is null
    anti join shares on shares.workload_window = c.workload_window and shares.start = c."end"
)
select s.workload_window, s.load_id, s.workload, s.window_start, here.workload_window is not null as has_records,
    not has_records and s.workload_window not in (from unsweepable union from recut)
        and coalesce(s.window_end = now.window_end and s.inputs = now.inputs and starts_with(now.layout, coalesce(s.layout, '')), false)
        as is_current
from newest as s
left join spark_inputs as now using (workload_window)
left join (select workload_window from request_windows union select workload_window from recorded_notes) as here
    using (workload_window)
where s.part = 'window'
