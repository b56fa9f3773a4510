-- Most likely a misspelt name.
select distinct 'warning' as severity, null::double as cost, applies_to as subject,
    format('The re-charge for {} from {} has moved nothing: it matches no line, or another takes precedence.',
        applies_to, starts) as message,
    'Check its names against the ledger''s <how>.' as fix,
    'report ledger --by team,service,namespace,workload' as command
from recharges as r
anti join recharge_parts using (starts, applies_to)
where exists (from ledger_daily where day between r.starts and r.ends and in_period(day))
