select 'warning' as severity, service as subject, null::double as cost,
    format(
        '{:,} evaluations {} could not be turned into outcomes. One is in trace {}.',
        sum(spans)::bigint, day_range(min(day), max(day)), min(trace_id)
    ) as message,
    'Give each a score or the label pass or fail, and send it with the span that it judges. '
        || 'That span, or one above it, needs the attribute service.' as fix
from uncounted_usage
where reason = 'evaluation' and in_period(day) and picked('services', service)
group by service
