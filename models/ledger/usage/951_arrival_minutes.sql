-- One row per day, workload and source: for each minute with requests, the Unix times of its first and last, and their count.
-- From metrics, a window's requests are spread over the times at which its tokens were made.
-- publish: by month, visible to admins
-- needs: window_minutes, token_moves
with moves as (
    select e.day, e.workload, epoch_us(start) // 60000000 as since, greatest(epoch_us("end") // 60000000, since + 1) as until,
        t.finished_requests * rate * micros(start, "end") / sum(rate * micros(start, "end")) over (partition by pod_window) as requests
    from token_moves
    join (from evidence where evidence = 'metrics' and not is_prefill and not is_helper) as e using (pod_window)
    join pod_telemetry as t using (pod_window)
    where rate > 0 and start < "end" and t.finished_requests > 0
),
arrivals as (
    select day, workload, true as from_metrics, minute, requests, minute * 60e6 as first_at, first_at + 60e6 as last_at
    from (
        select day, workload, unnest(range(since, until)) as minute, sum(money(requests / (until - since))) as requests
        from moves
        group by day, workload, since, until
    )
    union all
    select day, workload, false, minute, requests, first_at, last_at
    from window_minutes
    join (select distinct workload_window, day, workload from evidence where evidence = 'requests') using (workload_window)
),
minutes as (
    select day, workload, from_metrics, minute, sum(requests)::double as requests, min(first_at) / 1e6 as first, max(last_at) / 1e6 as last
    from arrivals
    group by all
)
select day, workload, from_metrics,
    list(first order by minute) as firsts, list(last order by minute) as lasts, list(requests order by minute) as requests
from minutes
group by all
