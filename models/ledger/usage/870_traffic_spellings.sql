-- How requests and holds spell teams and services.
-- publish: by month, visible to admins
-- needs: traffic, holds, usage_api_calls
with named as (
    select day, t.team, t.service, null as caused_by
    from traffic as t join (select distinct workload_window, day from evidence) using (workload_window)
    union
    select day, team, service, if(derived and caused_by like '%/%', null, caused_by) from hold_pieces
    union
    select day, team, service, null from usage_api_calls
)
select distinct * from (
    select day, unnest(['team', 'service', 'team']) as role,
        unnest([trim(team), trim(service), trim(caused_by)]) as spelling
    from named
)
where spelling is not null
