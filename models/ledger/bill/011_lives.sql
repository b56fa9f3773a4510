-- One row per day and GPU pod's life, by uid and node. `start` and `end` are cut to the day's billed windows.
-- `scheduled_at`, `ready_at` and `ended_at` are empty unless they were seen that day. `ran_at` is when a container
-- first ran: `start` if one had already, and empty if none had by `end`.
-- publish: by month, visible to admins
-- needs: window_lives
with pieces as (
    select d.day, l.* replace (greatest(l.start, d.day_start) as start, least(l."end", d.day_end) as "end")
    from window_lives as l
    join days as d on l.start < d.day_end and l."end" > d.day_start
    where l.pod is not null and l.hours > 0 and d.day between $first_day and $last_day
)
select day, cluster, namespace, pod, uid, node, min(start) as start, max("end") as "end",
    min(scheduled_at) filter (where scheduled_at >= start) as scheduled_at,
    -- It may have begun to run in an hour that has no lives, so only time that was seen counts as waiting.
    if(bool_or(ran_at < "end"), least(
        min(greatest(ran_at, start)) filter (where ran_at < "end"),
        max(least(ran_at, "end")) filter (where coalesce(ran_at, "end") > start)
    ), null) as ran_at,
    min(ready_at) filter (where ready_at >= start and ready_at < "end") as ready_at,
    max(ended_at) filter (where ended_at <= "end") as ended_at
from pieces
group by day, cluster, namespace, pod, uid, node
