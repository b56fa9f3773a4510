-- A billing period begins at midnight in its provider's zone, which in UTC can be the evening before.
with periods as (
    select month, currency, cluster, item, count(*) as lines,
        coalesce(sum(try_cast(amount as decimal(38, 15))), 0) as total,
        min(amount) filter (where try_cast(amount as decimal(38, 15)) is null) as unreadable
    from lines
    group by all
)
select coalesce(strftime(try_cast(p.month as timestamp) + interval 14 hour, '%Y-%m'), p.month) as month,
    min(cluster) as cluster, coalesce(min(item), 'cloud bill') as item, upper(p.currency) as currency,
    sum(total)::decimal(28, 9) as amount, sum(lines) as lines, min(unreadable) as unreadable
from periods as p
group by 1, lower(p.cluster), lower(p.item), upper(p.currency)
order by all
