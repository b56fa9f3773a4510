-- One row per service and day that its outcomes cover, going by its tasks. Days of rest go with the working days before
-- them, so that a weekend's idle cost is neither dropped nor spread over a part of the week's tasks.
-- needs: task_days
with kept as (select service, day from spanned_days anti join lost_days using (service, day)),
billed as (
    select d.service, d.day, is_rest, is_silent and worked is not true as is_silent, not is_rest and worked is not false as is_work,
        (d.service, d.day) in (select (service, day) from (from kept union select service, day from declared_days)) as is_kept
    from worked_days as d
    join usual_weekdays as w on w.service = d.service and w.weekday = isodow(d.day)
),
rests as (
    select service, day, is_rest, is_silent,
        count(*) filter (is_work and is_kept) over week / nullif(count(*) filter (is_work) over week, 0) as kept_share,
        day - max(day) filter (not is_rest) over week as nth,
        max(day) filter (not is_silent) over week as last_work
    from billed
    window week as (partition by service order by day range between interval 6 day preceding and current row)
)
select service, day from kept
union
select r.service, r.day
from rests as r
semi join kept on kept.service = r.service and kept.day = last_work
where is_silent and r.day - last_work <= least($gap_days, 3)
except
-- As large a share of them stays as of the working days, to the nearest whole day.
select service, day from rests where is_rest and round(nth * kept_share) = round((nth - 1) * kept_share)
