-- One row per day, workload and payer after the re-charges: the GPU-hours of `session_hours`.
-- publish: by month, visible by team
-- needs: published_session_hours
select day, cluster, workload, coalesce(r.to_team, team) as team, service,
    sum((s.used_gpu_hours * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as used_gpu_hours,
    sum((s.held_gpu_hours * coalesce(r.weight / r.total, 1))::decimal(38, 15))::double as held_gpu_hours
from published_session_hours as s
left join recharge_parts as r using (day, team, service, workload)
where day between $first_day and $last_day
group by all
