-- One row a service and day that a load of outcomes covers: its declared days, else those from the service's
-- first record to its last. A pull covers its range for every service that its source has named so far.
-- A source's pulls that have no range count as one load, so that it does not matter how often it is pulled.
-- publish: whole, visible by service
with loads as (
    select id as load_id, source, is_pull,
        timezone($timezone, covers_from at time zone 'UTC')::date as first_day,
        timezone($timezone, (covers_to - interval 1 microsecond) at time zone 'UTC')::date as last_day
    from raw.loads
    where kind = 'outcomes' and undone_at is null
),
named as (
    select min(load_id) as load_id, service, source,
        min(coalesce(first_day, day)) as first_day, max(coalesce(last_day, day)) as last_day
    from published_outcome_loads
    join loads using (load_id)
    group by source, service, case when not is_pull or loads.first_day is not null then load_id end
),
spans as (
    select service, first_day, last_day from named
    union
    select n.service, l.first_day, l.last_day
    from loads as l
    join (select source, service, min(load_id) as load_id from named group by all) as n
        on n.source = l.source and n.load_id <= l.load_id
    where l.is_pull
)
select distinct service, first_day + unnest(range(last_day - first_day + 1))::integer as day from spans
