-- One row a team in the month that is still being billed: its ledger cost so far, and that plus the hours
-- left at its cost per billed hour over the last 7 days. With under 24 such hours there is no forecast.
-- Clusters and hosted APIs are carried forward apart, since their bills seldom end at the same hour.
-- publish: whole, visible by team
with billed as (
    select *, is_api(cluster) as side from published_billed_time where is_charged(cluster, $hosted_api_policy)
),
latest as (
    select max(day) as day, date_trunc('month', max(day))::date as first_day,
        first_day::timestamp at time zone $timezone at time zone 'UTC' as month_start,
        (last_day(max(day)) + 1)::timestamp at time zone $timezone at time zone 'UTC' as month_end
    from billed
),
sides as (
    select side, max(b.day) as last_day, greatest(max("end"), min(l.month_start)) as billed_until
    from billed as b, latest as l
    where b.day >= least(l.first_day, l.day - 6)
    group by side
),
recent as (select side as key, start, "end" from billed join sides using (side) where day > last_day - 7),
hours as (select key as side, sum(micros(start, "end")) as micros from joined_spans('recent') group by key),
costs as (
    select c.team, s.side, s.billed_until, coalesce(sum(cost) filter (c.day >= l.first_day), 0) as spent,
        coalesce(sum(cost) filter (c.day > s.last_day - 7), 0) as recent
    from published_payer_days as c
    join sides as s on s.side = is_api(c.cluster)
    cross join latest as l
    where c.day >= least(l.first_day, s.last_day - 6) and c.cost is not null
    group by all
)
select strftime(l.day, '%Y-%m') as month, l.first_day, c.team, min(c.billed_until) as billed_until,
    sum(c.spent)::decimal(28, 2) as spent,
    case
        when min(h.micros) >= 24 * 3600e6 then sum(c.spent + c.recent * (micros(c.billed_until, l.month_end) / h.micros))
    end::decimal(28, 2) as forecast
from costs as c
join hours as h using (side)
cross join latest as l
where (select min(billed_until) from sides) < l.month_end
group by all
