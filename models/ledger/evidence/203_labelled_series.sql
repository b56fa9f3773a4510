-- One row per metric and `series` that is written as labels, such as `dp_rank=0,priority=1`, read by its profile's rules.
-- Earlier pulls stored a hash of the labels, which for a profile with breakdowns may as well be a part as an engine.
-- needs: raw.metrics
with written as (
    select distinct m.name, m.series, n.profile
    from raw.metrics as m
    join metric_names as n using (name)
    join profile_rules as p using (profile)
    where m.time between $start and $end and (contains(m.series, '=') or len(p.breakdown_labels) > 0)
),
labelled as (
    select *, list_transform(
        regexp_extract_all(series, '\w+=("[^"]*"|[^,;\s}]*)'),
        lambda pair: {name: split_part(pair, '=', 1), value: trim(pair[strpos(pair, '=') + 1:], '"''')}
    ) as labels
    from written
    where contains(series, '=') or regexp_full_match(series, '[0-9a-f]{12}')
)
select s.name, s.series,
    case when len(labels) > 0 then list_sort(list_filter(labels, lambda l: l.name not in p.copy_labels))::varchar end
        as work,
    list_sort(list_filter(labels, lambda l: l.name in p.engine_labels))::varchar as engine,
    len(list_filter(labels, lambda l: l.name in p.breakdown_labels and l.value <> '')) > 0 as is_part,
    len(list_filter(labels, lambda l: not regexp_full_match(l.value, p."only"[l.name]))) > 0 as is_unwanted
from labelled as s
join profile_rules as p using (profile)
