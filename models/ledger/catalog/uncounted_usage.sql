-- One row per day, reason and service: the spans whose tokens or cost are in no call.
-- publish: whole, visible to admins
-- needs: raw.uncounted_spans
select day_of(start, $timezone) as day, reason, service_of(service) as service,
    count(*) as spans, sum(tokens)::bigint as tokens, sum(cost) as cost, min(trace_id) as trace_id
from raw.uncounted_spans
group by all
