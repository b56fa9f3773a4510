-- One row per day and way that hosted calls say whose they are, with who pays. A pod that they name is the caller.
-- needs: api_calls
with named as (
    select distinct day, team, service, cluster, namespace, pod, is_health_check from api_calls
),
callers as (
    select n.day, n.team, n.service, n.cluster, n.namespace, n.pod, n.is_health_check,
        if(count(p.pod) = 1, min(p.owner), null) as owner, if(count(p.pod) = 1, min(p.service), null) as own_service
    from named as n
    left join published_pods as p on p.day = n.day and p.pod = n.pod
        and coalesce(n.cluster, p.cluster) = p.cluster and coalesce(n.namespace, p.namespace) = p.namespace
    group by all
)
select day, hash(team, service, cluster, namespace, pod, is_health_check) as naming,
    if(is_health_check, $platform_team, coalesce(payer_of(team, service, owner), 'unassigned')) as payer,
    if(is_health_check, 'platform', coalesce(service_of(service), own_service, 'unassigned')) as service_key,
    case
        when is_health_check then 'api: health check'
        when team_of(team) is not null then 'record: team'
        when payer_of(team, service, null) is not null then 'record: service'
        when owner is not null then 'api: calling pod'
        else 'api: no team'
    end as rule
from callers
