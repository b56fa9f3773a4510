-- One row a service and day that a load of outcomes covers: its declared days, else those from the service's
-- first record to its last, less any stretch of over `gap_days` without one.
-- A pull covers its range for every service that its source has named so far.
-- A token's pushes, and a source's pulls that have no range, count as one load: how rows were batched must not matter.
-- publish: whole, visible by service
with loads as (
    select id as load_id, source, is_pull, is_pull or starts_with(source, 'push:') as is_feed,
        timezone($timezone, covers_from at time zone 'UTC')::date as first_day,
        timezone($timezone, (covers_to - interval 1 microsecond) at time zone 'UTC')::date as last_day
    from raw.loads
    where kind = 'outcomes' and undone_at is null
),
records as (
    select *, lag(day) over in_order as previous, lead(day) over in_order as next
    from published_outcome_loads
    join loads using (load_id)
    window in_order as (
        partition by source, service, case when not is_feed or first_day is not null then load_id end order by day
    )
),
-- Each record reaches back to the one before it. A declared day takes the place of the first record or the last.
named as (
    select distinct load_id, service, source,
        greatest(first_day, case
            when first_day is not null and (last_day is not null or coalesce(previous < first_day, true)) then first_day
            when day - previous - 1 <= $gap_days then previous
            else day
        end) as since,
        least(last_day, if(first_day is not null or next is null, coalesce(last_day, day), day)) as until
    from records
),
first_named as (select source, service, min(load_id) as load_id from named group by all),
spans as (
    select service, since as first_day, until as last_day from named
    union
    select n.service, l.first_day, l.last_day
    from loads as l
    join first_named as n on n.source = l.source and n.load_id <= l.load_id
    where l.is_pull
)
select distinct service, first_day + unnest(range(last_day - first_day + 1))::integer as day from spans
