-- One row a team in the month that is still being billed: its ledger cost so far, and that plus the hours
-- left at its cost per billed hour over the last 7 days. With under 24 such hours there is no forecast.
-- publish: whole, visible by team
with latest as (
    select max(day) as day, max(window_end) as billed_until, date_trunc('month', max(day))::date as first_day,
        (last_day(max(day)) + 1)::timestamp at time zone $timezone at time zone 'UTC' as month_end
    from published_billed_windows
),
recent as (
    select 0 as key, window_start as start, window_end as "end"
    from published_billed_windows
    where day > (select day - 7 from latest)
),
costs as (
    select team, coalesce(sum(cost) filter (day >= (select first_day from latest)), 0) as spent,
        coalesce(sum(cost) filter (day > (select day - 7 from latest)), 0) as recent
    from published_ledger_daily
    where day >= (select least(first_day, day - 6) from latest)
    group by team
),
billed as (select sum(micros(start, "end")) as micros from joined_spans('recent'))
select strftime(l.day, '%Y-%m') as month, l.first_day, c.team, l.billed_until, c.spent::decimal(28, 2) as spent,
    case
        when b.micros >= 24 * 3600e6 then c.spent + c.recent * (micros(l.billed_until, l.month_end) / b.micros)
    end::decimal(28, 2) as forecast
from costs as c, latest as l, billed as b
where l.billed_until < l.month_end
