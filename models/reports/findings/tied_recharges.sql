select 'warning' as severity, null::double as cost, applies_to as subject,
    format('The re-charges for {} and for {} both start on {} and match the same lines. The first was used.',
        applies_to, tied_with, starts) as message,
    'Give the one that should win another selector, or a later `starts`.' as fix
from recharge_parts
where tied_with is not null and in_period(day)
group by applies_to, tied_with, starts
