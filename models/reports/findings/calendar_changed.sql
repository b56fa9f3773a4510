-- Two neighbouring months that do not meet, since one was closed in another time zone.
with closed as (
    select (month || '-01')::date as first_day, terms ->> 'timezone' as zone from statements where reopened_at is null
),
turns as (
    select first_day as day from closed union select last_day(first_day) + 1 from closed
),
zones as (
    select day, coalesce(earlier.zone, $timezone) as old_zone, coalesce(later.zone, $timezone) as new_zone,
        micros(day::timestamp at time zone old_zone, day::timestamp at time zone new_zone) / 3600e6 as hours
    from turns
    left join closed as earlier on last_day(earlier.first_day) + 1 = day
    left join closed as later on later.first_day = day
)
select 'warning' as severity, null::double as cost,
    format(
        'One month ends at {} in {} and the next begins in {}, so {:g} hours are on {}.',
        day, old_zone, new_zone, abs(hours), case when hours > 0 then 'neither statement' else 'both statements' end
    ) as message,
    'Change the time zone back, or reopen the closed month and close it in the new zone.' as fix
from zones as z
where hours <> 0 and (in_period(day) or in_period(day - 1))
    and exists (from billed_windows as b where b.day between z.day - 1 and z.day)
