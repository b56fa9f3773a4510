-- One row a day and request that is in flight on it and lasts over a day, with the cost of the windows that it spans.
-- publish: by month, visible to admins
with spanned as (
    select w.started_at as start, w.ended_at as "end", e.day, sum(e.replica_cost) as cost
    from (
        select distinct workload_window, pod_window, started_at, ended_at
        from request_windows
        where ended_at > started_at + interval 1 day
    ) as w
    join evidence as e using (workload_window, pod_window)
    group by all
)
select d.day, r.request_id, coalesce(r.pod, r.workload, r.model) as name, r.start, r."end", money(s.cost) as cost
from (from requests where "end" > start + interval 1 day) as r
join long_request_days as d on r.start < d.day_end and r."end" > d.day_start
left join spanned as s on (s.day, s.start, s."end") = (d.day, r.start, r."end")
