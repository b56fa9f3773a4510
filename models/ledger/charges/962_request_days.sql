-- One row per day, payer and service: its fully loaded cost, and the requests that it completed. It has rows only
-- where those are known for 95% of the service's GPU and API cost that day, so one may be divided by the other.
-- publish: by month, visible by team
-- needs: published_completed_requests, published_api_hours
with counts as (
    select day, cluster, workload, team, service, completed, known_share from published_completed_requests
    union all
    select day, cluster, workload, team, service, if(rule = 'api: health check', 0, completed),
        (completed is not null and not is_sampled)::integer
    from published_api_hours
),
known as (select day, workload, min(known_share) as share from counts group by all),
services as (
    select l.day, l.service
    from ledger_daily as l
    left join known as k on k.day = l.day and k.workload = l.workload
    left join known as lead on lead.day = l.day and lead.workload = l.follows
    where state not in ('idle', 'overhead') and (gpu_hours > 0 or family = 'hosted_api' or k.share is not null)
    group by all
    having sum(cost * coalesce(k.share, lead.share, 0)) >= 0.95 * sum(cost) and count(coalesce(k.share, lead.share)) > 0
),
parts as (
    select day, cluster, team, service, cost from ledger_daily
    union all by name
    select day, cluster, team, service, completed from counts
)
select day, cluster, team, service, money(sum(cost)) as cost, sum(completed)::bigint as completed
from parts
join services using (day, service)
group by all
