-- One row per day, workload and first payer: GPU-hours of requests inside their own session's hold, and of the hold
-- between them.
-- publish: by month, visible to admins
-- needs: published_usage_sessions
select e.day, e.cluster, e.workload,
    payer_of(t.team, t.service, e.owner) as team, coalesce(service_of(t.service), e.service) as service,
    sum((t.used * e.replica_gpu_hours)::decimal(38, 15))::double as used_gpu_hours,
    sum((t.held * e.replica_gpu_hours)::decimal(38, 15))::double as held_gpu_hours
from published_usage_sessions as t
join priced as e using (pod_window)
group by all
