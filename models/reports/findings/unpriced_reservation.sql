select 'warning' as severity, null::double as cost, team as subject,
    format('{}''s unused reservation was not charged on some days: no node or pod gave its GPUs a price.', team) as message,
    'Load the cluster''s nodes <how>.' as fix, 'load assets FILE' as command
from (
    select team from reservation_days where in_period(day) and picked('teams', team) group by day, team, scope
    having not bool_or(has_price)
)
group by team
