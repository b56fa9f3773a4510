-- Raised only once cost centres are in use: until then nobody is posting a journal.
select 'info' as severity, team as subject, sum(cost) as cost,
    format('{} has no cost centre, so its row of the journal cannot be posted.', team) as message,
    'Set cost_center <how>, or list the name among the aliases of the team that pays.' as fix, 'teams.NAME' as setting
from ledger_daily
where exists (from team_settings where cost_center is not null)
    and lower(team) not in (select team_key from team_settings where cost_center is not null)
    and in_view(day, cluster, team, service)
group by team
having sum(cost) <> 0
