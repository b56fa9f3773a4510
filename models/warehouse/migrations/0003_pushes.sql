-- Set on the rows that a team's token or member sent: the team's key, then its aliases. Null on an admin's.
alter table raw.requests add column sent_by varchar[];
alter table raw.holds add column sent_by varchar[];
alter table raw.outcomes add column sent_by varchar[];

-- Pushes cover only the hours that their rows touch, so their targets are indexed by hour.
create temp table push_loads as
select id from raw.loads where kind = 'requests' and starts_with(source, 'push:') and not is_compacted;
delete from raw.request_targets where load_id in (from push_loads);
insert into raw.request_targets
select load_id, min(start), max("end"), cluster, namespace, pod, workload, model, count(*), provider
from raw.requests
where load_id in (from push_loads)
group by load_id, date_trunc('hour', start), cluster, namespace, pod, workload, model, provider;
drop table push_loads;
