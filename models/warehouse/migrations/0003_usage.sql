-- Compaction now keeps the usage stage's files. compacted/__init__.py converts what earlier formats kept.
-- A file with a `statement_id` is a month's usage as that closed statement's own settings read the requests.
alter table raw.kept_files add column statement_id integer;
delete from raw.kept_files where table_name in ('ledger', 'claims_daily');

-- A compacted day's pods as they were named and priced then, so that its files can follow a later name or price.
-- `payers` is only for formats 1 and 2, which kept summaries with the payer already chosen.
create table raw.compacted_pods (
    day date not null, cluster varchar not null, namespace varchar, pod varchar not null, workload varchar not null,
    cost decimal(24, 9), gpu_hours decimal(24, 9),
    payers struct(team varchar, service varchar, named_team varchar, named_service varchar, part double)[]
);

-- The currencies of compacted hosted calls, which still need their exchange rates.
create table raw.compacted_currencies as
select upper(currency) as currency, min(day) as first_day from raw.kept_api_calls where cost <> 0 group by all;

insert into raw.compacted_pods
with windows as (from raw.kept_windows where statement_id is null),
parts as (
    select day, cluster, namespace, place, workload, payer.team, payer.service, one.named_team, one.named_service,
        one.weight / sum(one.weight) over (partition by window_start, cluster, namespace, place) as part
    from (select *, unnest(shares) as one, unnest(payers) as payer from windows)
),
paid as (
    select day, cluster, namespace, place, workload, list((team, service, named_team, named_service, part)) as payers
    from (select * exclude (part), sum(part) as part from parts group by all)
    group by all
)
from (select day, cluster, namespace, place, workload, sum(cost), sum(gpu_hours) from windows group by all)
left join paid using (day, cluster, namespace, place, workload);
