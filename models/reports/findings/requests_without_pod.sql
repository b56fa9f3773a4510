select 'info' as severity, name as subject, null::double as cost,
    format('{:,} requests to {} found no single pod. They decide who pays, but not how long a pod was busy.',
        sum(records)::bigint, name) as message,
    'Pull the engine''s metrics for busy time, or load spans that name the pod.' as fix
from unmatched
where fits = 'replicas' and in_period(day)
group by name
