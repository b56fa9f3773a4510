select 'warning' as severity, owner as subject, sum(cost) as cost,
    format('No team label or namespace owner for {}, so {} pays.',
        some_of(list(distinct workload)), owner) as message,
    'Label the pods with their team, or name the namespace''s team <how>.' as fix, 'owners.namespaces' as setting
from ledger_daily
where owner_rule = 'owner: fallback' and team = owner and in_view(day, cluster, team, service)
group by owner
having sum(cost) <> 0
