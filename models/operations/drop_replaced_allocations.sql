delete from raw.allocations as a
where a.window_start >= $start and a.window_start < $end and not exists (
    from current_windows($start, (select max(window_end) from raw.allocations where window_start < $end)) as w
    where w.load_id = a.load_id and w.cluster = a.cluster and w.window_start = a.window_start
        and w.namespace is not distinct from a.namespace
)
