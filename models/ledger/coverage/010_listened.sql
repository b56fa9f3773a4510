-- One row per workload and stretch that a file or a source covers. They may overlap.
-- Sampled traces cover nothing, nor does a log that shows only some callers' rows.
with loads as (from raw.loads where kind = 'requests' and undone_at is null and is_partial is not true),
named as (
    select l.*, n.workload
    from loads as l
    join (
        select load_id, workload
        from published_named_workloads
        where pushed_from is null
        group by all
        having bool_or(is_sampled) is not true
    ) as n on n.load_id = l.id
),
pushed as (
    select *, lead(pushed_from) over (partition by workload order by pushed_from, pushed_to) as next
    from (
        select distinct workload, pushed_from, pushed_to
        from published_named_workloads
        where pushed_from < pushed_to and is_sampled is not true
    )
),
pulls as (
    select source as key, covers_from as start, covers_to as "end"
    from loads
    where is_pull and covers_to is not null
),
first_named as (select source as key, workload, min(covers_from) as since from named where is_pull group by all)
select workload as key, s.start, s."end" from named join file_spans as s on s.load_id = named.id
union all
-- Pushes cover the hours that their own rows touch, whichever of them share a load. A hosted API's also cover the
-- quiet hours between, so that the tasks which finish then are counted.
select workload, pushed_from,
    greatest(pushed_to, if(is_api(workload) and next <= pushed_to + to_days($gap_days), next, null))
from pushed
union all
select workload, window_start, window_end from raw.sweeps where part = 'window'
union all
-- A pull covers its range, for each workload from the first pull that named it.
select f.workload, greatest(p.start, f.since), p."end"
from joined_spans('pulls') as p
join first_named as f on f.key = p.key and f.since < p."end"
union all
-- An empty page of a log shows a quiet period, for the workloads that its source named before.
select distinct n.workload, l.covers_from, l.covers_to
from loads as l
join named as n on n.source = l.source and n.id < l.id
where l.rows = 0 and not l.is_pull and l.covers_to is not null
