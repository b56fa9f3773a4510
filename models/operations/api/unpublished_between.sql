-- The pushes in the inbox that have a row between two times.
select count(*) filter (where refusal is null) as waiting, count(refusal) as set_aside
from pushes
where exists (
    select 1
    from (
        select json_extract(value, '$.start') as start, json_extract(value, '$.end') as "end",
            coalesce(json_extract(value, '$.finished_at'), json_extract(value, '$.started_at')) as moment
        from json_each(pushes.rows)
    )
    where coalesce(start, moment) < :end and coalesce("end", moment) >= :start
)
