with windows as (
    select cluster as key, window_start as start, window_end as "end"
    from billed_windows
    where picked('clusters', cluster)
),
between_spans as (
    select key as cluster,
        timezone($timezone, lag("end") over (partition by key order by start) at time zone 'UTC') as opens,
        timezone($timezone, start at time zone 'UTC') as closes,
        micros(lag("end") over (partition by key order by start), start) as length
    from joined_spans('windows')
),
gaps as (
    select cluster, length, opens, closes, (closes - interval 1 second)::date as last_day
    from between_spans
    where length >= 60e6
        and last_day >= coalesce(getvariable('first_day')::date, last_day)
        and opens::date <= coalesce(getvariable('last_day')::date, opens::date)
)
select 'warning' as severity, cluster as subject, null::double as cost,
    format('The bill of {} lacks {:g} h in {}, so its totals are too low. {} from {} to {}.',
        cluster, round(sum(length) / 3600e6, 1), if(count(*) = 1, '1 gap', count(*) || ' gaps'),
        if(count(*) = 1, 'It runs', 'The latest runs'),
        strftime(max(opens), '%Y-%m-%d %H:%M'), strftime(max(closes), '%Y-%m-%d %H:%M')) as message,
    format('pull --from {} --to {}', min(opens)::date, max(last_day)) as command,
    'Pull those days <how> while OpenCost still has them, or load them from a file.' as fix
from gaps
group by cluster
