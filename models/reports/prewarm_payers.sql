-- One row per team: what it would pay for the wrong pre-warms in view under each policy.
with misses as (
    select team, owner, sum(cost) as cost
    from claims_daily
    where state = 'prewarm_miss' and in_view(day, cluster, team, service)
    group by all
),
bills as (
    select team, cost as requester from misses
    union all by name select owner as team, cost as owner from misses
    union all by name select $platform as team, cost as platform from misses
)
select team, coalesce(sum(requester), 0) as requester, coalesce(sum(owner), 0) as owner,
    coalesce(sum(platform), 0) as platform
from bills
group by team
order by requester desc, owner desc, team
