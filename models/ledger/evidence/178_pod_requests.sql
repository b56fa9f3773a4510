-- One row per pod's window that has requests: when they were in flight within its life, and the `gaps` between them.
-- sweep: pod
-- needs: request_windows
with clipped as (
    select r.workload_window, pod_window, r.start, r.started_at, r.start < life_end and r."end" >= life_start as is_in_life,
        epoch_us(greatest(r.start, life_start)) as since, epoch_us(least(r."end", life_end)) as until
    from request_windows as r
    join billed using (pod_window)
),
listed as (
    select workload_window, pod_window, min(start) as first_work,
        count(*) filter (is_in_life and start = started_at) as requests,
        sum(until - since) filter (is_in_life)::bigint as micros_in_flight,
        list_sort(list(since) filter (is_in_life)) as starts, list_sort(list(until) filter (is_in_life)) as ends
    from clipped
    group by all
)
select * exclude (starts, ends), starts[1] as first_at, ends[-1] as last_at, gaps_between(starts, ends) as gaps from listed
