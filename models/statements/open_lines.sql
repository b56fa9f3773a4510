-- One row per line of an open month's statement, not yet rounded, with its team's total in cents.
with totals as (select team, team_key, total from month_totals where month = $month),
labelled as (
    select team, family, cluster, service, workload, state, report_labels, sum(gpu_hours) as gpu_hours, sum(cost) as cost,
        sum(cost) filter (rule = 'owner: unrecorded') as unrecorded, bool_or(rule = 'idle: reserved') as is_reserved
    from (from ledger_daily where in_period(day) union all by name from boundary_lines where month = $month)
    group by all
    having count(month) = 0 or sum(cost) <> 0
),
used as (
    select team, family as heading, cluster, service, workload, state,
        sum(gpu_hours)::decimal(28, 6) as gpu_hours, sum(cost) as cost,
        case when count(report_labels) > 0 then to_json(list_sort(list(
            [report_labels, cost::varchar, gpu_hours::decimal(28, 6)::varchar]
        )))::varchar end as labels,
        case
            when bool_or(is_reserved) then 'Reserved and unused'
            when sum(unrecorded) >= 0.005
                then format('{}{}, of which {:,.2f} unrecorded', upper(state[1]), state[2:], sum(unrecorded)::double)
        end as note
    from labelled
    group by team, family, cluster, service, workload, state
),
calls as (
    select team, cluster, service, workload, 'api' as state, if(bool_and(has_tokens), 'Tokens', 'Requests') as unit,
        if(unit = 'Tokens', sum(coalesce(input_tokens, 0) + coalesce(output_tokens, 0)), sum(requests)) as quantity
    from api_daily
    where in_period(day)
    group by team, cluster, service, workload
),
-- A workload's pods, or a cluster's idle and overhead, ran for these hours. Its lines divide them by cost.
hours as (
    select cluster, workload, sum(seconds) / 3600 as hours from pods where in_period(day) group by all
    union all
    select cluster, null, sum(micros(start, "end")) / 3600e6 from billed_time where in_period(day) group by all
),
tariffs as (
    select team, cluster, service, workload, part, input_price, cached_price, output_price, sum(amount) as total,
        sum(uncached_input_tokens)::bigint as input, sum(cached_input_tokens)::bigint as cached,
        sum(output_tokens)::bigint as output, sum(at_cost) as stays
    from tariff_lines
    where in_period(day)
    group by all
),
lines as (
    select u.*, coalesce(c.unit, 'Hours') as unit,
        coalesce(c.quantity, if(u.state = 'api', null, h.hours) * abs(u.cost) / nullif(sum(abs(u.cost)) over charge, 0))
            ::decimal(28, 6) as quantity
    from used as u
    left join calls as c using (team, cluster, service, workload, state)
    left join hours as h on h.cluster = u.cluster and h.workload is not distinct from u.workload
    window charge as (partition by u.cluster, coalesce(u.workload, u.state))
    union all by name
    select team, 'tariff' as heading, cluster, service, workload, total as cost,
        input + cached + output as quantity, if(part = 'price', 'Tokens', null) as unit,
        case part
            when 'price' then concat_ws(' + ',
                if(input > 0, format('{:,} input tokens × {:.9g}', input, input_price::double), null),
                if(cached > 0, format('{:,} cached tokens × {:.9g}', cached, cached_price::double), null),
                if(output > 0, format('{:,} output tokens × {:.9g}', output, output_price::double), null)
            ) || ' a million'
            when 'replaced' then 'Cost that the tariff replaces'
                || if(stays >= 0.005, format('; {:,.2f} has no token counts, and stays at cost', stays::double), '')
            when 'recovered' then 'Recovered by the tariff'
            else 'Cost that the owner bears under the tariff'
        end as note
    from tariffs
    union all by name
    select team, 'adjustment' as heading, cluster, amount as cost from month_adjustments where month = $month
    union all by name
    select team, team_key, 'correction' as heading, corrects, corrects_team, clusters, amount as cost
    from corrections
    where month = $month
)
select l.* replace (coalesce(l.team_key, t.team_key) as team_key), t.total as team_total
from lines as l
left join totals as t using (team)
where l.cluster is null or is_charged(l.cluster, $hosted_api_policy)
order by coalesce(l.team_key, t.team_key), lower(l.service), l.cluster, l.workload, l.state, l.corrects, l.corrects_team, l.note
