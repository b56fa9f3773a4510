-- One row per load of requests and stretch that it covers: the days given with it, else the whole hours from its first
-- start to its last end, less any stretch of over `gap_days` without a request.
-- A source's files of spans count as one, since how traces were cut into files must not matter.
with loads as (
    select *, if(is_part, min(id) over (partition by source, is_part), id) as file
    from (
        select id, source, covers_from, covers_to,
            covers_from is null and covers_to is null and not starts_with(source, 'push:')
                and id in (select load_id from raw.request_targets where is_sampled is not null) as is_part
        from raw.loads
        where kind = 'requests' and undone_at is null and (not is_pull or covers_to is null)
    )
),
reaches as (
    select file as key, start, "end" + to_days($gap_days) as "end"
    from raw.request_targets
    join loads on id = load_id
    where (covers_from is null or covers_to is null)
        and coalesce("end" >= covers_from, true) and coalesce(start < covers_to, true)
),
runs as (
    select key as file, start, "end" - to_days($gap_days) as "end",
        start = min(start) over (partition by key) as is_first,
        start = max(start) over (partition by key) as is_last
    from joined_spans('reaches')
)
select id as load_id,
    coalesce(case when is_first then covers_from end, date_trunc('hour', start)) as start,
    coalesce(case when is_last then covers_to end, date_trunc('hour', "end" + interval '00:59:59.999999')) as "end"
from runs
join loads using (file)
union all
select id, covers_from, covers_to from loads where covers_from is not null and covers_to is not null
