-- A row, if these days' windows or hosted calls are not all as they were kept under today's settings.
with shown as (
    select window_start, cluster, namespace, place, evidence, shares, leads from shown_windows
    union all by name
    from api_calls
),
kept as (
    select window_start, cluster, namespace, place, evidence, shares, leads
    from raw.kept_windows
    where statement_id is null and day between $first_day and $last_day
    union all by name
    select * exclude (statement_id)
    from raw.kept_api_calls
    where statement_id is null and day between $first_day and $last_day
)
select 1 from ((from shown except from kept) union all (from kept except from shown)) limit 1
