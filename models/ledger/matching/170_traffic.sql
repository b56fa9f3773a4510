-- The same, with what was swept elsewhere. A sweep that is out of date counts as requests that found no pod.
-- needs: request_windows, stored_sweeps
from recorded_traffic
union all by name
select workload_window, team, service, found_pod, is_certain, requests, finished, micros_in_flight,
    uncached_input_tokens, cached_input_tokens, output_tokens
from stored_sweeps
where part = 'traffic'
union all by name
select workload_window, false as found_pod, false as is_certain, 0 as requests, 0 as finished, 0 as micros_in_flight
from stored_sweeps
where part = 'window' and not is_current
