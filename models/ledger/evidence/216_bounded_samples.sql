-- One row per pod day and time, as a running-requests gauge would read at the most, from a counter of busy time.
-- The time that the counter gained is laid just before its sample, up to 5 minutes back. Requests overlap, so this is a bound.
-- needs: samples
with counters as (
    select pod_day, series, time, value * case signal when 'busy_seconds' then 1e6 else 1 end as micros
    from samples
    where signal in ('busy_seconds', 'busy_microseconds') and value between 0 and 1e18
    qualify dense_rank() over (partition by pod_day order by rank, series = 0) = 1
),
steps as (
    select pod_day, time, lag(micros) over in_order as before,
        case
            when micros >= before then micros - before
            -- After a reset, or for a model that was loaded while we watched, all of it is new.
            when before is not null or time > min(time) over (partition by pod_day) then micros
        end as gained
    from counters
    window in_order as (partition by pod_day, series order by time)
),
scrapes as (
    select pod_day, time, lag(time) over (partition by pod_day order by time) as before,
        min(time - to_microseconds(round(least(coalesce(sum(gained), 0), 300e6))::bigint))
            over (partition by pod_day order by time desc rows unbounded preceding) as busy_since
    from steps
    group by pod_day, time
)
select pod_day, time, (busy_since < time)::integer as busy from scrapes
union all
select pod_day, busy_since, 0 from scrapes where busy_since > before and busy_since < time and micros(before, time) <= 300e6
