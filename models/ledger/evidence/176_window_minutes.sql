-- One row per workload's window and minute in which requests arrived, with those that `waited` over a second.
-- sweep: minute
-- needs: request_windows
select workload_window, epoch_us(start) // 60000000 as minute, count(*) as requests,
    epoch_us(min(start)) as first_at, epoch_us(max(start)) as last_at,
    count(queue_ms) as timed, count(*) filter (where queue_ms > 1000) as waited
from request_windows
where counts
group by all
