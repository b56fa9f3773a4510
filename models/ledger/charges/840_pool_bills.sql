-- One row per day, workload with a tariff, and payer: its `cost` there, with the idle and overhead that came with it,
-- and its tokens. `replaced` is the cost without that of traffic which has no counts, by seconds in flight.
-- reused by: month try
-- needs: tariff_days
with lines as materialized (
    select day, cluster, team, service, state, state in ('idle', 'overhead') as is_shared, cost, gpu_cost,
        if(contains(follows, '/'), follows, workload) as workload -- a router's cost is its pool's
    from ledger_daily
    semi join tariff_days using (day, cluster)
    where rule not in ('idle: reserved', 'idle: platform', 'overhead: platform')
),
uplifts as (
    select day, cluster, team, service,
        sum(gpu_cost) filter (state = 'idle') / nullif(sum(gpu_cost) filter (not is_shared), 0) as on_gpu,
        sum(cost - gpu_cost) filter (state = 'idle') / nullif(sum(cost - gpu_cost) filter (not is_shared), 0) as on_other,
        sum(cost) filter (state = 'overhead') / nullif(sum(cost) filter (not is_shared), 0) as on_all
    from lines
    group by all
),
own as (
    select day, cluster, workload, team, service, money(sum(cost)) as direct, money(sum(gpu_cost)) as gpu,
        bool_or(state in ('serving', 'active', 'unmeasured')) as has_traffic
    from lines
    semi join tariff_days using (day, workload)
    group by all
),
costs as (
    select day, workload, team, service, has_traffic,
        money(direct + money(gpu * coalesce(on_gpu, 0) + (direct - gpu) * coalesce(on_other, 0) + direct * coalesce(on_all, 0))) as cost
    from own
    join uplifts using (day, cluster, team, service)
),
users as (
    select day, workload, coalesce(r.to_team, team) as team, u.service, coalesce(r.weight / r.total, 1) as part,
        has_input and (has_output or output_price = 0) as is_counted, micros,
        uncached_input_tokens, cached_input_tokens, output_tokens
    from published_pool_users as u
    left join recharge_parts as r using (day, team, service, workload)
    join (select day, workload, output_price from tariff_days) using (day, workload)
),
tokens as (
    select day, workload, team, service,
        coalesce(sum(if(is_counted, round(micros * part), 0)::hugeint) / nullif(sum(round(micros * part)::hugeint), 0), 1) as counted,
        coalesce(sum((columns('_tokens$') * part)::decimal(28, 6)) filter (is_counted), 0)
    from users
    group by day, workload, team, service
)
select day, t.cluster, workload, team, p.service, input_price, cached_price, output_price,
    coalesce(columns('_tokens$'), 0), coalesce(p.cost, 0) as cost,
    case coalesce(counted, if(has_traffic, 0, 1)) when 1 then coalesce(p.cost, 0) else money(coalesce(p.cost * counted, 0)) end
        as replaced,
    money(coalesce(
        uncached_input_tokens::double * input_price + cached_input_tokens::double * cached_price
            + output_tokens::double * output_price, 0
    ) / 1e6) as price
from (from costs full join tokens using (day, workload, team, service)) as p
join tariff_days as t using (day, workload)
