-- One row per source and kind of input, or for the bill a cluster, with its unbroken spans of time and the gaps between.
with surviving as (from loads where undone_at is null),
billed as (
    select w.cluster, w.window_start, w.window_end, l.source, l.loaded_at
    from (select *, unnest(load_ids) as load_id from bill_windows) as w
    join surviving as l on l.id = w.load_id
),
others as (
    select kind, source, max(loaded_at) as loaded_at,
        coalesce(covers_from, date_trunc('hour', first_at)) as start,
        coalesce(covers_to, date_trunc('hour', last_at + interval '00:59:59.999999')) as "end"
    from surviving
    where kind <> 'allocations' and coalesce(covers_from, first_at) is not null
    group by all
),
pieces as (
    select {kind: 'allocations', lane: cluster} as key, source, loaded_at, window_start as start, window_end as "end"
    from billed
    union all
    select {kind: kind, lane: source}, source, loaded_at, start, "end"
    from others
    where list_contains($continuous, kind)
    union all
    -- Holds and outcomes come when they come, so a pause in them is no gap.
    select {kind: kind, lane: source}, source, max(loaded_at), min(start), max("end")
    from others
    where not list_contains($continuous, kind)
    group by kind, source
),
lanes as (select key, arg_max(source, ("end", loaded_at)) as source, max(loaded_at) as loaded_at from pieces group by key)
select key.kind as kind, key.lane as lane, source, loaded_at, min(start) as first_at, max("end") as last_at,
    if(list_contains($continuous, key.kind), coalesce(sum(micros(gap_start, start)), 0) / 3600e6, null) as gap_hours,
    list((start, "end") order by start) as spans,
    coalesce(list((gap_start, start) order by start) filter (gap_start is not null), []) as gaps
from (select *, lag("end") over (partition by key order by start) as gap_start from joined_spans('pieces'))
join lanes using (key)
group by key, source, loaded_at
order by list_position(['allocations', 'assets', 'metrics', 'requests', 'holds', 'outcomes'], kind), lane, kind
