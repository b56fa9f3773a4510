-- One row per day and serving workload: its cost beside its tokens, over the time in which both are known.
-- The cost takes in the routers that follow it.
-- publish: by month, visible by workload
-- needs: published_serving_sources
with pods as (
    select priced.*, money(replica_cost + coalesce(routers.cost, 0)) as full_cost
    from priced
    left join (select lead_window as pod_window, sum(router_cost) as cost from followers group by all) as routers
        using (pod_window)
    where is_serving
),
pod_costs as (
    select workload_window, sum(full_cost) as cost,
        sum(money(full_cost * (busy_micros / nullif(life_micros, 0)))) as working_cost,
        sum(seen_micros) >= 0.95 * sum(life_micros) as knows_busy_time,
        -- Pods that count no tokens, such as prefill, are priced in the same share as those that do.
        sum(money(full_cost * counted_share)) filter (where is_counted) + money(
            coalesce(sum(full_cost) filter (where not is_counted), 0) * avg(money(counted_share)) filter (where is_counted)
        ) as counted_cost
    from pods
    group by all
),
windows as (
    select s.*, c.cost, c.counted_cost, c.working_cost,
        -- A quiet hour is priced only beside busy ones that are.
        s.tokens_from in ('engine', 'records') or (
            s.tokens_from = 'silence'
            and not bool_or(s.tokens_from = 'records, in part' and s.requests > 0) over (partition by s.day, s.workload)
        ) as is_whole,
        is_whole and c.knows_busy_time as is_working_known,
        case
            when s.tokens_from like 'engine%' then s.engine_input + s.engine_output
            when is_whole then coalesce(s.input_tokens, 0) + coalesce(s.output_tokens, 0)
        end as tokens
    from (select * replace (coalesce(requests, 0) as requests) from published_serving_sources) as s
    join pod_costs as c using (workload_window)
)
select day, cluster, workload, money(sum(cost)) as cost,
    money(sum(case when is_whole then cost when tokens is not null then counted_cost end)) as priced_cost,
    sum(tokens)::bigint as priced_tokens,
    money(sum(working_cost) filter (where is_working_known)) as working_cost,
    sum(tokens) filter (where is_working_known)::bigint as working_tokens,
    money(sum(cost) filter (where is_sampled)) as sampled_cost,
    sum(coalesce(finished, 0)) filter (where is_sampled)::bigint as sampled_records,
    sum(engine_requests) filter (where is_sampled)::bigint as sampled_of
from windows
group by all
