-- One row per segment's time that no request took, and the hold that gets it; no hold, if none is open.
-- needs: segments
with leftovers as (
    select segment, pod_window, false as is_blind, free as time from segment_times where free > 0
    union all
    select segment, pod_window, true, blind from segment_times where blind > 0
),
ranked as (
    select l.*, h.* exclude (segment, pod_window),
        case
            when h.kind = 'preemption' then 1
            when h.kind = 'prewarm' and bool_or(h.kind = 'load') over (partition by l.segment, l.is_blind) then 2
            when h.kind = 'load' then 3
            else 4
        end as rank
    from leftovers as l
    left join open_holds as h on h.segment = l.segment and not (l.is_blind and h.kind = 'session')
),
first as (from ranked qualify rank = min(rank) over (partition by segment, is_blind))
select * exclude (time, rank), time // count(*) over (partition by segment, is_blind) as weight
from first
