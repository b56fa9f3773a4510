select 'warning' as severity, sum(cost)::double as cost,
    format(
        if(reason = 'nameless',
            '{:,} spans with {:,} tokens {} name no pod, model or provider, so they are not counted.',
            '{:,} spans have {:,} more tokens than their calls {}, so calls may be missing.'
        ) || ' One is in trace {}.',
        sum(spans)::bigint, sum(tokens)::bigint, day_range(min(day), max(day)), min(trace_id)
    ) as message,
    'Load the rest of those traces. If their attributes have other names, add those <how> and load them again.' as fix,
    'dialects.NAME' as setting,
    'Some of its spans have tokens that no call accounts for, so its cost is a lower bound.' as caveat,
    []::varchar[] as workloads, coalesce(list(distinct service) filter (where service is not null), []) as services
from uncounted_usage
where reason <> 'evaluation' and in_period(day) and picked('services', service)
group by reason
