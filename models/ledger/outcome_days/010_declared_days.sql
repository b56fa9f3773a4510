-- One row per service and day that a load of outcomes was said to cover. With only one end given, that is from it to
-- the nearest record. A pull covers its range for every service that its source has named so far.
-- needs: raw.outcomes
with loads as (
    select id as load_id, source, is_pull, day_of(covers_from, $timezone) as first_day,
        day_of(covers_to - interval 1 microsecond, $timezone) as last_day
    from raw.loads
    where kind = 'outcomes' and undone_at is null
),
named as (
    select load_id, source, service,
        coalesce(first_day, max(day) filter (day <= last_day)) as since,
        coalesce(last_day, min(day) filter (day >= first_day)) as until
    from published_outcome_loads
    join loads using (load_id)
    group by load_id, source, service, first_day, last_day
),
first_named as (select source, service, min(load_id) as load_id from named group by all),
spans as (
    select service, since, until from named
    union
    select n.service, l.first_day, l.last_day
    from loads as l
    join first_named as n on n.source = l.source and n.load_id <= l.load_id
    where l.is_pull
)
select distinct service, since + unnest(range(until - since + 1))::integer as day from spans
