-- One row per billed day and team: its month as it stood that night. The forecast is the cost so far plus the month's
-- unbilled hours, gaps included, at the cost of a billed hour in the last 7 days, times the recent invoice ratio.
-- Each cluster is a feed of its own, and the hosted APIs are one. `expected_spent` is the cost so far times the ratio.
-- A finished month needs only the clusters without an invoice: `uninvoiced_change` is what the forecast adds to
-- their ledger, and `expected_adjustment` what the ratio alone does.
-- publish: whole, visible by team
with billed as (
    select *, if(is_api(cluster), 'api:', cluster) as feed
    from published_billed_time
    where is_charged(cluster, $hosted_api_policy)
),
months as (
    select first_day, strftime(first_day, '%Y-%m') as month,
        start_of(first_day, $timezone) as month_start, start_of(last_day(first_day) + 1, $timezone) as month_end
    from (select distinct date_trunc('month', day)::date as first_day from billed)
),
costs as (
    select day, cluster, team, is_price, sum(cost) as cost
    from (
        select day, cluster, team, false as is_price, cost from published_payer_days where cost is not null
        union all
        -- No invoice adjusts a tariff's price.
        select day, cluster, team, part in ('price', 'recovered'), amount from published_tariff_lines
    )
    group by all
),
spans as (select {'feed': feed, 'day': day} as key, start, "end" from billed),
feed_days as (
    select feed, day, billed_until, min(start) over (partition by feed) as began,
        sum(micros) over (partition by feed, last_day(day) order by day) as month_micros,
        sum(micros) over (partition by feed order by day range interval 6 days preceding) as week_micros
    from (
        select key.feed as feed, key.day as day, min(start) as start, max("end") as billed_until,
            sum(micros(start, "end")) as micros
        from joined_spans('spans')
        group by all
    )
),
-- A feed is expected while it was billed this month or, if it is a cluster's, the month before.
daily_feeds as (
    select n.day, m.*, f.feed, f.day as last_billed, f.week_micros, greatest(f.billed_until, month_start) as billed_until,
        least(month_end, r.retired_at) as expected_until,
        greatest(0, case
            when f.feed = 'api:' then micros(greatest(f.billed_until, month_start), month_end)
            else micros(greatest(f.began, month_start), expected_until) - if(f.day >= first_day, f.month_micros, 0)
        end) as unbilled_micros,
        -- It may be down or gone for good, so nothing is assumed.
        f.feed <> 'api:' and f.billed_until < expected_until
            and f.day < max(f.day) over (partition by n.day, f.feed = 'api:') - 1 as has_stopped,
        f.feed <> 'api:' and (select min(day) from billed where feed <> 'api:') > first_day as lacks_start
    from (select day, feed from (select distinct day from billed), (select distinct feed from billed)) as n
    asof join feed_days as f on f.feed = n.feed and f.day <= n.day
    join months as m on m.first_day = date_trunc('month', n.day)
    left join retired_clusters as r on r.cluster = name_key(f.feed)
    where expected_until > month_start
        and f.day >= if(f.feed = 'api:', least(first_day, n.day - 6), first_day - interval 1 month)
),
team_days as (
    select f.feed, f.day, t.cluster, t.team, t.is_price,
        sum(cost) over (partition by t.cluster, t.team, t.is_price, last_day(f.day) order by f.day) as month_cost,
        sum(cost) over (partition by t.cluster, t.team, t.is_price order by f.day range interval 6 days preceding) as week_cost
    from (select distinct cluster, team, is_price from costs) as t
    join feed_days as f on f.feed = if(is_api(t.cluster), 'api:', t.cluster)
    left join costs as c on c.day = f.day and c.cluster = t.cluster and c.team = t.team and c.is_price = t.is_price
),
invoiced as (select month, name_key(cluster) as key, sum(amount) as amount from published_invoices group by all),
-- Only a month that was billed in full says how invoices stand to the ledger.
month_ratios as (
    select m.first_day, c.cluster, (min(i.amount) / sum(c.cost))::double as ratio
    from costs as c
    join months as m on m.first_day = date_trunc('month', c.day)
    join invoiced as i on i.month = m.month and i.key = name_key(c.cluster)
    semi join feed_days as f on f.feed = if(is_api(c.cluster), 'api:', c.cluster) and last_day(f.day) = last_day(c.day)
        and f.month_micros >= 0.99 * micros(month_start, month_end)
    group by m.first_day, c.cluster
    having sum(c.cost) > 0
),
-- The last two such months must agree, and must have had today's rates.
ratios as (
    select first_day, cluster, avg(ratio) as ratio
    from (
        select m.first_day, p.cluster, p.ratio
        from months as m
        join month_ratios as p on p.first_day < m.first_day and p.first_day >= m.first_day - interval 4 months
        anti join published_rates as r on r.starts > p.first_day and r.starts <= last_day(m.first_day)
            and if(is_api(p.cluster), r.model is not null, r.gpu_hourly is not null and fits(r.cluster, p.cluster))
        qualify row_number() over (partition by m.first_day, p.cluster order by p.first_day desc) <= 2
    )
    group by first_day, cluster
    having count(*) = 2 and min(ratio) > 0 and max(ratio) <= 1.25 * min(ratio)
),
parts as (
    select n.*, t.team, coalesce(r.ratio, 1) as ratio, i.amount is not null as is_invoiced,
        coalesce(if(last_billed >= n.first_day, month_cost, null), 0) as spent,
        spent + case
            when unbilled_micros = 0 or coalesce(week_cost, 0) = 0 then 0
            when week_micros >= 24 * 3600e6 and not has_stopped then week_cost * (unbilled_micros / week_micros)
        end as projected
    from daily_feeds as n
    join team_days as t on t.feed = n.feed and t.day = n.last_billed
    left join ratios as r on r.first_day = n.first_day and r.cluster = t.cluster and not t.is_price
    left join invoiced as i on i.month = n.month and i.key = name_key(t.cluster)
    where week_cost is not null or (last_billed >= n.first_day and month_cost is not null)
),
month_states as (
    select day, day = max(day) over (partition by month) as is_latest,
        day = max(day) over () and bool_or(billed_until < expected_until and not has_stopped) as is_running
    from daily_feeds
    group by day, month
)
select day, month, first_day, team, is_latest, is_running, min(billed_until) as billed_until,
    sum(p.spent)::decimal(28, 2) as spent, sum(p.spent * ratio)::decimal(28, 2) as expected_spent,
    if(count(projected) = count(*), sum(projected * ratio), null)::decimal(28, 6) as forecast,
    coalesce(sum(projected * ratio - p.spent) filter (not is_invoiced), 0)::decimal(28, 2) as uninvoiced_change,
    coalesce(sum(p.spent * (ratio - 1)) filter (not is_invoiced), 0)::decimal(28, 2) as expected_adjustment,
    bool_or((is_running or not is_invoiced) and (lacks_start or projected is null)) as is_incomplete
from parts as p
join month_states using (day)
group by day, month, first_day, team, is_latest, is_running
