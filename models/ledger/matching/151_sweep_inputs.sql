-- One row per workload's window, naming the loads of its bill and its holds, with a digest of the replicas and
-- GPUs of its pods, which settings and shared cards can change. A sweep is good for these alone.
-- view
select b.workload_window, b.workload, b.window_start, b.window_end,
    format('bill {}, holds {}', list_sort(list(distinct b.load_id))::varchar,
        coalesce(list_sort(list(distinct h.load_id) filter (where h.load_id is not null))::varchar, '[]')) as inputs,
    md5(list_sort(list(distinct concat_ws('|', b.pod, b.replica, b.is_prefill, b.is_helper, round(b.gpus * 1e6))))::varchar)
        as layout
from billed as b
left join (from raw.holds where start <= $end and "end" >= $start) as h
    on h.pod = b.pod and h.start <= b.window_end and h."end" >= b.window_start
group by all
