-- The same by who pays after the re-charges.
-- publish: by month, visible by team
select day, cluster, workload, coalesce(r.to_team, team) as team, service,
    sum((s.used_gpu_hours * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as used_gpu_hours,
    sum((s.held_gpu_hours * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as held_gpu_hours
from session_hours as s
left join recharge_parts as r using (day, team, service, workload)
group by all
