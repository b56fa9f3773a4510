-- A load that would do this is refused, but an undo can bring back an earlier share.
select 'warning' as severity, null::double as cost, applies_to as subject,
    format('The shares of {} from {} add up to {:g}, so they were scaled down to 1.', applies_to, starts, max(total)::double)
        as message,
    'Load the rows again with the shares that you mean. A share of 0 cancels a row.' as fix
from recharge_parts
where total > 1.000001 and in_period(day)
group by applies_to, starts
