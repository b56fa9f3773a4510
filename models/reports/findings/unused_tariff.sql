select distinct 'warning' as severity, null::double as cost, workload as subject,
    format('The tariff of {} from {} has priced nothing: it names no billed workload.', workload, starts) as message,
    'Check its name against the ledger''s <how>.' as fix, 'report ledger --by workload' as command
from tariffs as t
where exists (from billed_time where day between t.starts and t.ends and in_period(day))
    and not exists (
        from workload_names as n where n.day between t.starts and t.ends and names_workload(t.workload, name_key(n.name))
    )
