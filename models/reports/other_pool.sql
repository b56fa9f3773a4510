-- Ends other_policy.sql. One row per team on $workload.
select team, coalesce(sum(columns('^(cost|replaced)$|_tokens$')), 0), coalesce(sum(cost), 0) + coalesce(sum(amount), 0) as bill
from (from pool_bills union all by name select workload, team, amount from tariff_lines)
where workload = $workload
group by team
order by team
