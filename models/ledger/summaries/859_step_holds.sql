-- One row per step, workload and first payer of the session hold that fell during it. Null is unknown.
-- publish: by day, visible to admins
-- needs: published_usage_step_holds
select e.day, e.cluster, e.workload, payer_of(h.team, h.service, e.owner) as team,
    coalesce(service_of(h.service), e.service) as service, h.step_key,
    money(sum(money(e.replica_cost * h.share))) as cost,
    sum((e.replica_gpu_hours * h.share)::decimal(38, 15))::double as gpu_hours
from published_usage_step_holds as h
join priced as e using (pod_window)
group by all
