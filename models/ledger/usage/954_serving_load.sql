-- One row per day and workload with an engine's metrics: how full its pods were. Rates are in tokens a second.
-- `best_` is of one pod, in its best quarter of an hour with a queue in at most 5% of the samples. `peak_` is of all
-- pods in the busiest minute, known from samples up to `step_seconds` apart. `counted_seconds` is the pod time whose
-- tokens are known. `setups` lists the pods' GPUs and models. `is_simple`: each replica is one pod that does all the work.
-- publish: by month, visible by workload
-- needs: load_gauges, token_moves
with pods as materialized (
    select pod_window, p.day, p.cluster, p.workload, p.pod, p.life_micros, g.concurrency, g.kv_cache,
        hash(p.day, p.cluster, p.namespace, p.pod) as pod_day, round(e.gpus, 2) as gpus,
        p.is_counted and p.counted_share = 1 as has_tokens, p.mean_queue_depth is not null as knows_queue,
        p.is_counted and p.replicas = 1 and e.replica_gpu_hours <= e.gpu_hours + 1e-6 as is_simple
    from serving_pods as p
    join evidence as e using (pod_window)
    left join load_gauges as g using (pod_window)
    where p.life_micros > 0
),
minutes as materialized (
    select day, workload, pod_day, minute, bool_and(knows_queue) as knows_queue, max(micros(start, "end")) / 1e6 as step_seconds,
        coalesce(sum(tokens) filter (signal = 'input_tokens'), 0) as input,
        coalesce(sum(tokens) filter (signal = 'output_tokens'), 0) as output
    from (
        select *, (rate * (least(epoch("end"), 60 * minute + 60) - greatest(epoch(start), 60 * minute)))::decimal(28, 6) as tokens
        from (
            select *, unnest(range(epoch_us(start) // 60000000, (epoch_us("end") - 1) // 60000000 + 1)) as minute
            from token_moves
        )
    )
    join pods using (pod_window)
    where has_tokens
    group by day, workload, pod_day, minute
),
queued as (
    select pod_day, (epoch_us(time) - 1) // 900000000 as quarter
    from samples
    where signal = 'waiting'
    group by all
    having 20 * count(distinct time) filter (value > 0) * count(distinct series) > count(*)
),
quarters as (
    select day, workload, pod_day, minute // 15 as quarter, sum(input)::double / 900 as input, sum(output)::double / 900 as output
    from minutes
    group by all
    having bool_and(knows_queue)
),
best as (
    select day, workload, max({output: output, input: input}) as rates
    from quarters
    anti join queued using (pod_day, quarter)
    group by all
),
traffic as (
    select day, workload, sum(input)::double as input_tokens, sum(output)::double as output_tokens,
        max(input)::double / 60 as peak_input, max(output)::double / 60 as peak_output, max(step_seconds) as step_seconds
    from (
        select day, workload, minute, sum(input) as input, sum(output) as output, max(step_seconds) as step_seconds
        from minutes
        group by all
    )
    group by all
),
models as (
    select pod_day, string_agg(distinct m.model, ', ' order by m.model) as names
    from raw.metrics as m
    join (from metric_origins where signal = 'running') as o on o.origin = hash(m.cluster, m.namespace, m.pod, m.name)
    where m.time between $start and $end and m.time > o.day_start and m.time < o.day_end
    group by all
),
times as (
    select day, cluster, workload, sum(life_micros) / 1e6 as pod_seconds, bool_and(is_simple) as is_simple,
        sum(life_micros) filter (has_tokens) / 1e6 as counted_seconds,
        list_sort(list(distinct concat(gpus, ' GPUs: ', names)) filter (concurrency is not null)) as setups,
        sum(life_micros) filter (concurrency is not null) / 1e6 as gauge_seconds,
        sum((concurrency * life_micros / 1e6)::decimal(28, 6))::double as running_seconds,
        sum(life_micros) filter (kv_cache is not null) / 1e6 as kv_seen_seconds,
        sum((kv_cache * life_micros / 1e6)::decimal(28, 6))::double as kv_used_seconds
    from pods
    left join models using (pod_day)
    group by all
    having coalesce(gauge_seconds, counted_seconds) is not null
)
select * exclude (rates), rates.input as best_input, rates.output as best_output
from times
left join traffic using (day, workload)
left join best using (day, workload)
