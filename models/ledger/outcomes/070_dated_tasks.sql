-- One row a task that counts on these days, or a record that stands for several, with the clusters billed just then.
-- needs: raw.outcomes
select t.* exclude (reading), s.day, s.billed_in,
    case when reading like 'needs%' then 'pending' else reading end as result,
    case when reading like 'needs%' then reading[7:] end as needs
from (from (from named_tasks union all by name from counted_tasks) where moment >= $start and moment < $end) as t
asof join billed_stretches as s on t.moment >= s.start
