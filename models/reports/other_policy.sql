-- One row per combination of the $by columns. The ledger's policy steps go in at the mark, and run on whole
-- days of claims: their weights are by day, so the sums are those of the windows.
-- They expect names as keys. $workload is tried under $split, and under $prices as its tariff.
with published_pool_users as materialized (
    select * replace (lower(team) as team, lower(service) as service)
    from pool_users
    where in_period(day) or day between $first::date - $lookback and $first::date
),
divided as (
    select day, window_start, cluster, namespace, workload, state, if(contains(follows, '/'), follows, workload) as pool,
        sum(cost) as cost, sum(gpu_cost) as gpu_cost
    from ledger
    where $split is not null and day between $first::date - $lookback and $last::date and $workload in (workload, follows)
        and state in ('serving', 'active', 'unmeasured')
    group by all
),
moved as (
    select d.* exclude (window_start, pool, cost, gpu_cost), nullif(d.pool, d.workload) as follows, u.team, u.service,
        false as is_standby, 'record: team' as rule, money(0) as gpu_hours, money(d.cost * u.change) as cost,
        money(d.gpu_cost * u.change) as gpu_cost
    from divided as d
    join (
        select *, (tokens_share - seconds_share) * if($split = 'tokens', 1, -1) as change
        from published_pool_users
        where split <> $split
    ) as u on u.workload = d.pool and u.window_start = d.window_start
),
published_claims_daily as materialized (
    select * replace (lower(team) as team, lower(owner) as owner, lower(service) as service)
    from claims_daily
    where in_period(day) or day between $first::date - $lookback and $first::date
    union all by name
    from moved
),
claims as (from published_claims_daily where in_period(day)),
settled_lines as (from claims limit 0),
reserved_claims as (select day, cluster, lower(team) as team, cost, gpu_hours from reservation_days where in_period(day)),
published_workload_names as (from workload_names where in_period(day)),
tariff_days as (
    select * replace (lower(owner) as owner, lower(service) as service)
    from main.tariff_days
    where in_period(day) and ($prices is null or workload <> $workload)
    union all by name
    select day, cluster, namespace, workload, lower(arg_max(owner, (cost, pod))) as owner,
        lower(arg_max(service, (cost, pod))) as service, ($prices::decimal(24, 9)[])[1] as input_price,
        ($prices::decimal(24, 9)[])[2] as cached_price, ($prices::decimal(24, 9)[])[3] as output_price
    from pods
    where in_period(day) and $prices is not null and workload = $workload
    group by day, cluster, namespace, workload
),
/* policy steps */
/* result */
