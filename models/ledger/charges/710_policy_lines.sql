-- One row per line that belongs to a pod or an API, after the policies on standby, wrong pre-warms and preemptions.
-- view
-- reused by: month try
with chosen as (
    select *, coalesce(lead_owner, owner) as policy_owner,
        case
            when is_standby then $standby_policy
            when state = 'prewarm_miss' then $prewarm_miss_policy
            when state = 'preemption' and ($preemption_policy <> 'preemptor' or preemptor is not null)
                then $preemption_policy
        end as policy
    from claims
    where state not in ('idle', 'overhead')
)
select c.* exclude (policy, policy_owner) replace (
    case c.policy
        when 'consumers' then coalesce(w.team, c.policy_owner)
        when 'owner' then c.policy_owner
        when 'preemptor' then c.preemptor
        when 'platform' then $platform_team
        else c.team
    end as team,
    coalesce(w.service, c.service) as service,
    case
        when c.policy = 'consumers' and w.team is null then 'standby: owner, as nobody was served'
        when c.is_standby then 'standby: ' || c.policy
        when c.policy is not null then c.state || ': ' || c.policy
        else c.rule
    end as rule,
    if(w.team is null, c.cost, part_between(c.cost, w.since, w.until)) as cost,
    if(w.team is null, c.gpu_cost, part_between(c.gpu_cost, w.since, w.until)) as gpu_cost,
    if(w.team is null, c.gpu_hours, part_between(c.gpu_hours, w.since, w.until)) as gpu_hours
)
from chosen as c
left join consumers as w on w.day = c.day and w.workload = case when c.is_standby then coalesce(c.lead_workload, c.workload) end
