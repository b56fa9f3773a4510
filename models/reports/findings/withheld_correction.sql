select 'error' as severity, corrects as subject, null::double as cost,
    format('{} has changed by {:,.2f} {} since it was billed. The home is now in {}, so no statement carries the correction.',
        corrects, sum(amount)::double, closed_in, $currency) as message,
    format('Set currency = "{}" again, or reopen the month <how>.', closed_in) as fix, 'reopen ' || closed_month as command
from withheld_corrections
group by corrects, closed_month, closed_in
