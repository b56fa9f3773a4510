-- One row a kept window, beside what the bill now says of it.
select k.*, p.pod_window, p.workload as workload_now, p.owner as owner_now, p.service as service_now,
    p.cost as cost_now, p.gpu_hours as gpu_hours_now
from kept_windows as k
join places as p on p.window_start = k.window_start and p.cluster = k.cluster and p.place = k.place
    and p.namespace is not distinct from k.namespace
