-- Format 1 kept a compacted month's finished `lines`, and its daily `claims` from before the policies. This takes
-- the policies off again: a line's rule, or its hold, tells whether a record named its team or its service.
insert into raw.kept_windows by name
with holds as (
    from raw.holds qualify row_number() over (partition by hold_id, pod order by load_id desc, rowid desc) = 1
),
own_services as (
    select workload, owner, list(distinct service) as services
    from claims
    where is_standby or state in ('inactive', 'general')
    group by all
),
preemptors as (select day, workload, min(preemptor) as preemptor from claims group by all),
named as (
    select l.day, l.window_start, l.cluster, l.namespace, coalesce(l.pod, l.workload) as place, l.workload,
        l.evidence, l.state, l.hold_id, l.cost, l.gpu_hours,
        case when l.state = 'preemption' then if(h.derived, p.preemptor, h.caused_by) end as caused_by,
        case when l.hold_id is not null then h.team when l.rule = 'record: team' then l.team end as named_team,
        case
            when l.hold_id is not null then h.service
            when l.state = 'standby' then null
            when l.rule = 'record: service' or not coalesce(list_contains(o.services, l.service), false) then l.service
        end as named_service,
        if(l.rule like 'standby%', null, {'team': l.team, 'service': l.service}) as payer
    from lines as l
    left join holds as h on h.hold_id = l.hold_id and h.pod = l.pod
    left join own_services as o on o.workload = l.workload and o.owner = l.owner
    left join preemptors as p on p.day = l.day and p.workload = l.workload
    where l.state not in ('idle', 'overhead') and (l.state <> 'general' or l.pod is not null)
),
summed as (
    select * exclude (cost, gpu_hours), sum(cost) as cost, sum(gpu_hours) as gpu_hours from named group by all
),
weighed as (
    select *,
        case
            when sum(abs(cost)) over same > 0 then abs(cost)
            when sum(abs(gpu_hours)) over same > 0 then abs(gpu_hours)
            else 1
        end * 1000000000 as weight
    from summed
    window same as (partition by window_start, cluster, namespace, place)
)
select day, window_start, cluster, namespace, place, min(evidence) as evidence, min(workload) as workload,
    sum(cost) as cost, sum(gpu_hours) as gpu_hours,
    list({
        'state': state, 'hold_id': hold_id, 'prewarm': null, 'caused_by': caused_by,
        'named_team': named_team, 'named_service': named_service, 'weight': weight
    }) as shares,
    list(payer) as payers
from weighed
group by day, window_start, cluster, namespace, place
