-- One row per day, workload and length of gap inside a pod's span. `gpus` and `hourly_cost` are summed over
-- the gaps, so they price a second more or less of all of them.
-- publish: by day, visible to admins
-- needs: priced_spans
select s.day, s.workload, s.from_metrics, g.tenths / 10 as up_to_seconds, sum(g.gaps)::bigint as gaps,
    sum(money(g.gaps * s.gpus))::double as gpus,
    sum(money(g.gaps * s.hourly_cost))::double as hourly_cost,
    sum(money(g.gap_micros / 1e6 * s.gpus))::double / 3600 as gpu_hours,
    sum(money(g.gap_micros / 3600e6 * s.hourly_cost))::double as cost
from published_usage_gaps as g
join priced_spans as s using (day, span)
where g.day between $first_day and $last_day and g.tenths > 0
group by all
