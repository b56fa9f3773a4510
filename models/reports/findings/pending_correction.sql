-- `cost` is what the teams whose bill went up, or else down, will see.
select 'info' as severity, corrects as subject,
    greatest(sum(amount) filter (amount > 0), -sum(amount) filter (amount < 0)) as cost,
    format('{} changed after it was closed. The difference is a correction on the statement of {}.', corrects, month)
        as message,
    'Review it <how>. If it is material, reopen the month.' as fix, 'month since-close ' || corrects as command
from corrections
where picked('teams', team)
    and (in_period(last_day((month || '-01')::date)) or in_period(last_day((corrects || '-01')::date)))
group by month, corrects
