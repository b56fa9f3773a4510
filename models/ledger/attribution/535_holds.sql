-- One row per day and pre-warm or preemption, for the days being built and those that reach into them.
-- needs: published_usage_holds, inferred_prewarms
from published_usage_holds where day between $first_read_day and $last_read_day
union all by name
select d.day, p.*, 'prewarm' as kind, 1 as fits, [pod] as pods,
    greatest(p.start, d.day_start) as piece_start, least(p."end", d.day_end) as piece_end,
    micros(piece_start, piece_end) as billed_micros
from inferred_prewarms as p
join days as d on p.start < d.day_end and p."end" > d.day_start
