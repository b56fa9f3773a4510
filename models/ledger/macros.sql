-- Names as the ledger stores them: lower case, and through their aliases.
create macro team_of(name) as
    coalesce((getvariable('team_aliases')::map(varchar, varchar))[name_key(name)], name_key(name));
create macro service_of(name) as
    coalesce((getvariable('service_aliases')::map(varchar, varchar))[name_key(name)], name_key(name));

-- A request's or hold's team: its own, else that of a service which it names, else the pod's owner.
create macro payer_of(team, service, owner) as
    coalesce(team_of(team), (getvariable('service_teams')::map(varchar, varchar))[service_of(service)], owner);

-- Whether a record may be of the same work as a row that a team sent: it names that team, else that service, else nobody.
create macro may_be_senders(sent_by, sent_service, team, service) as
    coalesce(list_contains(sent_by, name_key(team)), name_key(service) = name_key(sent_service), true);

-- The key that joins usage to the bill. Compaction stores it, so it must never change, and `hash` may.
-- Rows that name no pod are alike within their workload, and are numbered.
create macro pod_window_id(cluster, namespace, workload, pod, window_start, has_gpu) as
    md5_number_lower(concat_ws('|', cluster, namespace, epoch_us(window_start), coalesce(pod, concat_ws(
        '|', workload, has_gpu, row_number() over (partition by workload, pod, window_start, has_gpu)
    ))));

-- With starts and ends sorted apart, a pod is free from each end to the next start, if that is later.
create macro gaps_between(starts, ends) as
    list_filter(list_transform(starts[2:], lambda start, place: start - ends[place]), lambda gap: gap > 0);

-- Whether a pod or controller is that of one of the GPU exporters.
create macro is_exporter(name, exporters) as
    list_bool_or(list_transform(exporters::varchar[], lambda exporter: contains(name, exporter)));

-- A pod's name, made unique for its later lives in one window.
create macro life_name(pod, name_from) as pod || coalesce('@' || epoch_us(name_from), '');

-- A row without a namespace (a file saved by cluster or by label) stands for all of them but idle.
create macro same_namespace(one, other) as coalesce(one = other, coalesce(one, other, '') <> '__idle__');

-- The allocation windows between two times that no later load overlaps. One row per load, cluster,
-- namespace and window.
create macro current_windows(since, until, before_load := 2147483647) as table
with stored as materialized (
    select load_id, cluster, namespace, window_start, window_end,
        count(*) as rows, bool_and(pod is not null) as has_pods
    from raw.allocations
    where window_start < until and window_end > since and load_id < before_load
    group by all
),
windows as (select distinct load_id, cluster, window_start, window_end from stored),
overlapped as (
    select old.*, new.load_id as new_load, new.window_start as new_start, new.window_end as new_end
    from windows as old
    join windows as new on new.cluster = old.cluster and new.load_id > old.load_id
        and new.window_start < old.window_end and new.window_end > old.window_start
),
rivals as (
    select o.load_id, o.cluster, o.window_start, o.window_end, list(distinct new.namespace) as namespaces
    from overlapped as o
    join stored as new on new.load_id = o.new_load and new.cluster = o.cluster
        and new.window_start = o.new_start and new.window_end = o.new_end
    group by all
)
select stored.*
from stored
left join rivals using (load_id, cluster, window_start, window_end)
where coalesce(len(list_filter(rivals.namespaces, lambda rival: same_namespace(rival, stored.namespace))), 0) = 0;

-- The compute slices of the MIG profile in a name such as `A100-SXM4-40GB-MIG-3g.20gb`, if it has one.
create macro mig_slices(name) as try_cast(regexp_extract(name, '(?:^|[-_])([1-7])g[._]\d+gb', 1) as integer);

-- The rates in force, with their selectors in lower case. `ends` is included, and `currency` null for the home's.
create macro current_rates(without_load := 0) as table
select starts, coalesce(ends, date '9999-01-01') as ends, upper(currency) as currency, gpu_hourly,
    name_key(r.cluster) as cluster, name_key(r.gpu_model) as gpu_model, name_key(r.node_label) as node_label,
    name_key(r.model) as model, input_per_million, output_per_million, cached_input_per_million,
    cache_write_per_million, if(r.service_tier is null, null, tier_key(r.service_tier)) as service_tier, above_input_tokens,
    list_count([r.cluster, r.gpu_model, r.node_label, r.model]) as selectors
from raw.rates as r
where load_id <> without_load
qualify row_number() over (
    partition by starts, name_key(r.cluster), name_key(r.gpu_model), name_key(r.node_label), name_key(r.model),
        name_key(r.service_tier), above_input_tokens
    order by load_id desc, rowid desc
) = 1;

-- The exchange rates in force, each until the next month that has one.
create macro current_exchange_rates() as table
select *, lead(starts - 1, 1, date '9999-01-01') over (partition by home_currency, currency order by starts) as ends
from (
    select load_id, home_currency, upper(x.currency) as currency, rate, (month || '-01')::date as starts
    from raw.exchange_rates as x
    qualify row_number() over (partition by home_currency, upper(x.currency), month order by load_id desc, rowid desc) = 1
);

-- What one unit of a currency is worth in the home's on a day. Without a rate, the build is refused.
create macro exchange_rate(of_currency, on_day, into_currency) as
    case when coalesce(upper(of_currency), into_currency) = into_currency then 1 else coalesce(
        (
            select max(x_rate)
            from current_exchange_rates() as known(x_load, x_into, x_of, x_rate, x_starts, x_ends)
            where x_into = into_currency and x_of = upper(of_currency) and on_day between x_starts and x_ends
        ),
        error(format(
            'Money in {} has no exchange rate into {} for {} or an earlier month.',
            upper(of_currency), into_currency, strftime(on_day, '%Y-%m')
        ))
    ) end;

-- The invoice items in force: those of the newest load that replaces their key, and of later ones that add to it.
-- A load's rows of one spelling add up. The same sum under another spelling is a copy, as is the same file again.
create macro current_invoices() as table
select month, min(cluster) as cluster, min(item) as item, currency, amount, load_id,
    list(concat_ws(', ', cluster, item) order by cluster, item) as spellings
from (
    select month, cluster, item, upper(i.currency) as currency, sum(i.amount) as amount, load_id,
        bool_or(i.is_deleted) as is_deleted
    from raw.invoices as i
    left join (select id, adds, digest from raw.loads where kind = 'invoices') as l on l.id = i.load_id
    group by month, cluster, item, upper(i.currency), load_id, l.adds, l.digest
    window same_item as (partition by month, name_key(cluster), name_key(item))
    qualify load_id >= coalesce(max(load_id) filter (l.adds is not true) over same_item, 0) and load_id = max(load_id)
        over (partition by month, name_key(cluster), name_key(item), coalesce(l.digest, load_id::varchar))
) as summed
where is_deleted is not true
group by month, name_key(summed.cluster), name_key(summed.item), currency, amount, load_id;

-- The re-charges in force, with names as the ledger stores them. `ends` is included. The rows of one split
-- share `starts` and `applies_to`, which is their selectors in words.
create macro current_recharges(without_load := 0) as table
select starts, coalesce(ends, date '9999-01-01') as ends, team_of(r.team) as team, service_of(r.service) as service,
    name_key(r.namespace) as namespace, name_key(r.workload) as workload,
    team_of(r.to_team) as to_team, coalesce(share, 1)::decimal(18, 9) as share,
    list_count([r.team, r.service, r.namespace, r.workload]) as selectors,
    concat_ws(
        ', ', 'team ' || name_key(r.team), 'service ' || name_key(r.service),
        'namespace ' || name_key(r.namespace), 'workload ' || name_key(r.workload)
    ) as applies_to,
    load_id
from raw.recharges as r
where load_id <> without_load
qualify row_number() over (partition by starts, applies_to, name_key(r.to_team) order by load_id desc, rowid desc) = 1;
