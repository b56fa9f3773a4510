-- One row per segment, with its nanoseconds split: busy, free, and blind (a gap between the gauge's samples, or time in
-- which it cannot be believed). `unproven`, `asleep`, `stuck` and `hung` are parts of those.
-- needs: segments
with by_requests as (select segment, sum(busy) as busy from swept group by segment),
spans as (
    select s.segment, s.evidence, g.*, 1000 * micros(greatest(g.start, s.start), least(g."end", s."end")) as length
    from segments as s
    join gauge_spans as g on g.pod_window = s.pod_window and g.start < s."end" and g."end" > s.start
    where s.evidence = 'metrics' or (s.evidence = 'requests' and g.is_asleep)
),
by_gauge as (
    select segment, sum(length * (1 - unknown)) as seen, sum(round(length * busy)::bigint) as busy,
        sum(round(length * unproven)::bigint) as unproven, sum(round(length * stuck)::bigint) as stuck,
        sum(length * is_asleep::integer) as asleep, sum(length * is_hung::integer) as hung
    from spans
    group by segment
)
select segment, s.pod_window, s.evidence,
    coalesce(r.busy, g.busy, 0)::bigint as busy_time,
    case when s.evidence = 'metrics' then 1000 * micros(s.start, s."end") - coalesce(g.seen, 0) else 0 end::bigint as blind,
    1000 * micros(s.start, s."end") - busy_time - blind as free,
    coalesce(g.unproven, 0)::bigint as unproven, coalesce(g.asleep, 0)::bigint as asleep,
    g.stuck::bigint as stuck, g.hung::bigint as hung
from segments as s
left join by_requests as r using (segment)
left join by_gauge as g using (segment)
