with spans as (
    select day_of(min(start), $timezone) as first_day, day_of(max("end"), $timezone) as last_day, sum(rows) as rows
    from raw.revisions
    where list_contains($kinds, kind) and rows > 0 and start is not null
        and load_id in (select id from raw.loads where undone_at is null)
    group by start::date
),
spread as (
    select first_day + unnest(range(last_day - first_day + 1))::integer as day,
        rows // greatest(last_day - first_day, 1) as rows
    from spans
)
select day, max(rows)::bigint as rows from spread group by day
