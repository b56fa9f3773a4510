-- One row per day and request that is in flight on it and lasts over a day, with the pods' windows that it spans.
-- publish: by month, visible to admins
-- needs: long_request_days
with spanned as (
    select w.started_at as start, w.ended_at as "end", e.day, list_sort(list(distinct pod_window)) as pod_windows
    from request_windows as w
    join evidence as e using (pod_window)
    where w.ended_at > w.started_at + interval 1 day
    group by all
)
select d.day, r.request_id, coalesce(r.pod, r.workload, r.model) as name, r.start, r."end", s.pod_windows
from (from requests where "end" > start + interval 1 day) as r
join long_request_days as d on r.start < d.day_end and r."end" > d.day_start
left join spanned as s on (s.day, s.start, s."end") = (d.day, r.start, r."end")
