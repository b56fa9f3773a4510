-- One row a pod's window that has metrics.
select distinct pod_window, true as was_scraped, null::double as gpu_activity, null::double as finished_requests
from gauge_spans
