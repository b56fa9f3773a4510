-- One row per workload's window with health checks, which its engine counts though they are nobody's traffic,
-- or with calls that used a GPU for a time that the gateway did not log.
-- view
-- reused by: spark
-- needs: changed_targets
select w.workload_window,
    count(*) filter (where r.handled_as = 'untimed') as untimed,
    count(*) filter (where r.handled_as = 'health_check' and w.is_sole) as checks,
    sum(r.input_tokens) filter (where r.handled_as = 'health_check' and w.is_sole)::bigint as check_input,
    sum(r.output_tokens) filter (where r.handled_as = 'health_check' and w.is_sole)::bigint as check_output
from request_records as r
join changed_targets as w on w.target = r.target and w.hour = hour_of(r.start)
    and r.start >= w.window_start and r.start < w.window_end
where r.handled_as in ('health_check', 'untimed') and not r.is_hosted and w.is_certain
group by all
