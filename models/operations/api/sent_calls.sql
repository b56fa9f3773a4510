-- One row per payer, target and hour of the calls that a team sent, in the traces that its load added to.
select team, service, provider, fallback_provider, cluster, namespace, workload, pod, model, least(min(cost), 0) as cost,
    min(start) as start, max("end") as "end", list(distinct trace_id) as traces
from raw.requests as r
semi join (select distinct trace_id, sent_by[1] as sender from raw.spans where load_id = $load_id) as sent
    on sent.trace_id = r.trace_id and sent.sender = r.sent_by[1]
group by team, service, provider, fallback_provider, cluster, namespace, workload, pod, model, date_trunc('hour', start)
