-- One row per workload and team, with the latest prices.
select workload, team, coalesce(sum(uncached_input_tokens + cached_input_tokens), 0)::bigint as input_tokens,
    coalesce(sum(output_tokens), 0)::bigint as output_tokens,
    arg_max(input_price, day) as input_per_million, arg_max(output_price, day) as output_per_million,
    coalesce(sum(amount) filter (part = 'price'), 0) as price,
    coalesce(-sum(amount) filter (part = 'replaced'), 0) as replaced_cost,
    coalesce(sum(at_cost) filter (part = 'replaced'), 0) as at_cost,
    -sum(amount) filter (part = 'recovered') as recovered, sum(amount) filter (part = 'taken_over') as pool_cost,
    recovered - pool_cost as gain
from tariff_lines
where in_view(day, cluster, team, service)
group by workload, team
order by workload, recovered is null, price desc, team
