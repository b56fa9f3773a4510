-- One row per combination of the $by columns. The ledger's policy steps go in at the mark, and run on whole
-- days of claims: their weights are by day, so the sums are those of the windows.
-- They expect names as keys.
with published_claims_daily as materialized (
    select * replace (lower(team) as team, lower(owner) as owner, lower(service) as service)
    from claims_daily
    where in_period(day) or day between $first::date - $lookback and $first::date
),
claims as (from published_claims_daily where in_period(day)),
settled_lines as (from claims limit 0),
published_workload_names as (from workload_names where in_period(day)),
/* policy steps */
select columns($by), sum(cost) as cost
from (from direct_lines union all by name from shared_lines)
group by all
