-- One row per window of a workload with requests, and one without `window_start` for its day: the owner and service of its costliest pod.
-- needs: published_usage_tokens, published_usage_requests
select day, workload, window_start, arg_max(owner, (cost, owner)) as owner, arg_max(service, (cost, service)) as service
from priced
semi join (select day, workload from published_usage_tokens union select day, workload from published_usage_requests)
    using (day, workload)
group by day, workload, rollup (window_start)
