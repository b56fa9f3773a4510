-- One row per run of a load test: one rate, on one model, hardware, settings and request mix.
-- publish: whole, visible to admins
select * replace (coalesce(replicas, 1) as replicas)
from raw.loadtests
qualify row_number() over (
    partition by workload, model, hardware, settings, mix,
        replicas, request_rate, concurrency, input_tokens, output_tokens, tested_at
    order by load_id desc, rowid desc
) = 1
