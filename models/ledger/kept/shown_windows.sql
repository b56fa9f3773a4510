-- One row a watched pod and window, as `compact` keeps it. See `raw.kept_windows`.
with divided as (
    select s.pod_window, e.evidence,
        list_sort(list({
            'state': s.state, 'hold_id': s.hold_id, 'prewarm': s.prewarm, 'caused_by': s.caused_by,
            'named_team': s.named_team, 'named_service': s.named_service, 'weight': s.weight
        })) as shares
    from (select * exclude (weight), sum(weight)::bigint as weight from named_shares where weight > 0 group by all) as s
    join evidence as e using (pod_window)
    group by all
),
led as (
    select f.pod_window,
        list_sort(list({
            'cluster': l.cluster, 'namespace': l.namespace, 'place': l.place, 'window_start': l.window_start,
            'follows': f.follows, 'part': f.part
        })) as leads
    from followers as f
    join places as l on l.pod_window = f.lead_window
    group by all
)
select p.day, p.window_start, p.cluster, p.namespace, p.place, d.evidence, d.shares, led.leads,
    p.workload, p.cost, p.gpu_hours,
    list_transform(d.shares, lambda one: {
        'team': payer_of(one.named_team, one.named_service, p.owner),
        'service': coalesce(service_of(one.named_service), p.service)
    }) as payers
from places as p
left join divided as d using (pod_window)
left join led using (pod_window)
qualify row_number() over (partition by p.window_start, p.cluster, p.namespace, p.place order by p.cost, p.owner) = 1
