-- One row per pod's window, step and claimant of a hold: the `share` of the window that the hold of the step's session kept
-- during it, in equal parts where steps overlap. It is null where no request records show when the pod was free.
-- publish: by day, visible to admins
-- needs: open_holds
with pieces as materialized (
    select e.day, s.pod_window, segment, h.hold, h.team, h.service, step.step_key,
        h.weight / t.free / 1000 / micros(e.life_start, e.life_end) as share_per_nanosecond,
        s.evidence = 'requests' and e.workload_window not in (select workload_window from spark_windows) as is_timed,
        epoch_us(greatest(step.start, s.start)) as first_at, epoch_us(least(step."end", s."end")) as last_at
    from held_time as h
    join segments as s using (segment)
    join segment_times as t using (segment)
    join evidence as e on e.pod_window = s.pod_window
    join (from day_steps where is_step union all by name from step_gaps) as step
        on step.session_id = h.session_id and step.day = e.day and step.start < s."end" and step."end" > s.start
    where h.kind = 'session' and step.start < step."end"
        -- Two teams may use the same session id.
        and (coalesce(name_key(h.team) = name_key(step.team), true) or name_key(h.service) = name_key(step.service))
),
edges as materialized (
    select segment, hold, moment, sum(change)::bigint as change
    from (select segment, hold, unnest([first_at, last_at]) as moment, unnest([1, -1]) as change from pieces where is_timed)
    group by all
),
demands as (
    select segment, moment, 1000 * (moment - lag(moment) over in_order) as elapsed, sum(change) over in_order - change as demand
    from (
        select segment, moment, sum(change)::bigint as change
        from (
            select segment, unnest([first_at, last_at]) as moment, unnest([ask, -ask]) as change
            from request_pieces
            semi join edges using (segment)
            union all
            select segment, moment, 0 from edges
        )
        group by all
    )
    window in_order as (partition by segment order by moment)
),
-- Running totals in nanoseconds: of the pod's free time, and then of one step's part of it.
free_time as (
    select segment, moment,
        sum(coalesce(round(elapsed * greatest(1 - demand / capacity, 0))::bigint, 0))
            over (partition by segment order by moment)::bigint as free
    from demands
    join segments using (segment)
),
progress as materialized (
    select segment, hold, moment, sum(coalesce(each_step, 0)) over (partition by segment, hold order by moment)::bigint as held
    from (
        select segment, hold, moment,
            (free - lag(free) over in_order) // nullif(sum(change) over in_order - change, 0) as each_step
        from edges
        join free_time using (segment, moment)
        window in_order as (partition by segment, hold order by moment)
    )
)
select day, pod_window, step_key, team, service,
    sum(((until.held - since.held) * share_per_nanosecond)::decimal(18, 17))::double as share
from pieces as p
left join progress as since on since.segment = p.segment and since.hold = p.hold and since.moment = p.first_at
left join progress as until on until.segment = p.segment and until.hold = p.hold and until.moment = p.last_at
group by all
having share is distinct from 0
