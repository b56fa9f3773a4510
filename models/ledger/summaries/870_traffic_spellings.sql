-- How requests and holds spell teams and services.
-- publish: by month, visible to admins
with named as (
    select day, t.team, t.service, null as caused_by
    from traffic as t join (select distinct workload_window, day from evidence) using (workload_window)
    union
    select day, team, service, caused_by from hold_pieces
    union
    select day, team_spelling, service_spelling, null from api_payers
)
select distinct * from (
    select day, unnest(['team', 'service', 'team']) as role,
        unnest([trim(team), trim(service), trim(caused_by)]) as spelling
    from named
)
where spelling is not null
