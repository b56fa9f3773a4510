select 'warning' as severity, workload as subject, sum(cost) as cost,
    format('Calls to {} {} name no team, so they are unassigned.', workload, day_range(min(day), max(day))) as message,
    'Give the calls a team, set `team` for their service <how>, or load a re-charge.' as fix, 'services.NAME' as setting
from ledger_daily
where rule = 'api: no team' and in_view(day, cluster, team, service)
group by workload
