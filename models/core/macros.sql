-- Shared by the build and the reports.

-- After a left join whose right side it can prove empty, DuckDB 2.0.1 compares any sum as if it were zero.
set global disabled_optimizers = 'statistics_propagation';

create macro name_key(name) as nullif(lower(trim(name, E' \t\r\n' || chr(160))), '');

-- Wide enough for a month in rupiah.
create macro money(amount) as amount::decimal(24, 9);

-- The one way that anything is divided. `running` is the sum of the weights so far in a fixed order, so
-- each part begins where the one before it ended, and the parts add up to the amount exactly.
create macro part_up_to(amount, running, total) as
    case when running = total then amount else money(amount::double * (running / total)) end;
create macro part(amount, running, weight, total) as
    money(part_up_to(amount, running, total) - part_up_to(amount, running - weight, total));
-- The same where many amounts are divided alike. The fractions are worked out once, and are null for the whole.
create macro fraction(running, total) as case when running <> total then running / total end;
create macro part_between(amount, since, until) as
    case
        when amount = 0 or since is null then money(0)
        else money(coalesce(money(amount::double * until), amount) - money(amount::double * since))
    end;

create macro micros(start, finish) as epoch_us(finish) - epoch_us(start);
create macro less(count, part) as (count - least(coalesce(part, 0), count))::bigint;
create macro is_failure(status) as coalesce(lower(status) in ('error', 'failure', 'failed'), false);
create macro latency_bin(ms) as case when ms > 0 then floor(ln(greatest(ms, 0.1)) * 25)::integer end;
create macro targets_missed(ms, targets) as array_length(list_filter(targets, lambda target: target < ms));
create macro hour_of(time) as epoch_us(time) // 3600000000;
create macro day_of(utc_time, in_zone) as timezone(in_zone, utc_time at time zone 'UTC')::date;
create macro start_of(day, in_zone) as timezone(in_zone, day::timestamp) at time zone 'UTC';

-- A workload is named in full, or by its last one or two parts.
create macro names_workload(name, workload) as workload = name or ends_with(workload, '/' || name);
create macro fits_workload(pattern, workload) as workload glob pattern or workload glob '*/' || pattern;

-- Whether a value fits a selector, in which `*` stands for anything. Case is ignored, and no selector fits all.
create macro fits(selector, value) as
    selector is null or coalesce(
        name_key(value) like replace(regexp_replace(name_key(selector), '([%_!])', '!\1', 'g'), '*', '%') escape '!',
        false
    );

-- A node's label spells a GPU model with dashes, and the exporter with spaces. A slice is of its card's model.
create macro gpu_card(model) as regexp_replace(replace(model, ' ', '-'), '-(MIG-.*|SHARED)$', '', 'i');
create macro fits_gpu(selector, model) as fits(gpu_card(selector), gpu_card(model));

-- The values of some labels, from a JSON object of them.
create macro label_values(labels, names) as
    json_extract_string(coalesce(labels, '{}'), list_transform(names, lambda name: '$."' || name || '"'));

-- A hosted API's lines have a cluster of their own.
create macro api_cluster(provider) as
    'api:' || coalesce(
        (getvariable('provider_aliases')::map(varchar, varchar))[name_key(provider)], name_key(provider), 'external'
    );
create macro is_api(cluster) as starts_with(name_key(cluster), 'api:');
-- `is_external` is what `[models]` says of the model, and `is_labelled` whether an engine gave its name that day.
create macro is_hosted_call(provider, fallback_provider, pod, workload, is_external, is_labelled) as
    provider is not null
    or (pod is null and coalesce(is_external, fallback_provider is not null and workload is null and not is_labelled));
create macro model_maker(model) as
    case regexp_extract(lower(model), '(?:^|[/.])(claude|gpt|o\d\b|text-embedding-[3a]|gemini|grok|mistral|deepseek|command)', 1)
        when '' then null when 'claude' then 'anthropic' when 'gemini' then 'gemini' when 'grok' then 'xai'
        when 'mistral' then 'mistral' when 'deepseek' then 'deepseek' when 'command' then 'cohere' else 'openai'
    end;
-- Only a selector with a slash names a provider, or `*mini*` would fit all of Gemini.
create macro prices_model(selector, provider, model) as
    fits(selector, model) or (contains(selector, '/') and fits(selector, provider || '/' || model));
create macro tier_key(tier) as
    if(coalesce(name_key(tier), 'default') in ('default', 'auto', 'on_demand'), 'standard', name_key(tier));
create macro is_charged(cluster, hosted_api_policy) as hosted_api_policy = 'charge' or not is_api(cluster);

-- A report's filters, which `Snapshot` sets on the cursor. An empty list picks everything.
create macro picked(filter, value) as
    coalesce(len(getvariable(filter)::varchar[]), 0) = 0
    or list_contains(getvariable(filter)::varchar[], lower(value));
create macro in_period(day) as
    day between coalesce(getvariable('first_day')::date, date '0001-01-01')
    and coalesce(getvariable('last_day')::date, date '9999-12-31');
create macro in_view(day, cluster, team, service) as
    in_period(day) and picked('clusters', cluster) and picked('teams', team) and picked('services', service);

-- Numbers each `run` of a table's spans (key, start, end) that touch or overlap, key by key.
create macro with_runs(spans) as table
select * exclude (is_first), sum(is_first::integer) over (partition by key order by start, "end") as run
from (
    select *, coalesce(start > max("end") over earlier, true) as is_first
    from query_table(spans)
    window earlier as (partition by key order by start, "end" rows between unbounded preceding and 1 preceding)
);
create macro joined_spans(spans) as table
select key, min(start) as start, max("end") as "end" from with_runs(spans) group by key, run;

-- The first few of a list of names, for a message.
create macro some_of(names) as
    array_to_string(list_sort(names)[:3], ', ') || if(len(names) > 3, format(' and {} more', len(names) - 3), '');

-- A range of days, for a message.
create macro day_range(first, last) as
    if(first = last, format('on {}', first), format('between {} and {}', first, last));

-- One row per case of a finding in view, from the table `bill_findings` or `evidence_findings`.
create macro cases_of(findings, code) as table
select columns('^(cluster|workload|gpu_model)$'), sum(columns('^(cost|windows|requests)$')), count(*) as day_count,
    day_range(min(day), max(day)) as days, max(day) as last_day
from query_table(findings)
where finding = code and in_period(day) and picked('clusters', cluster)
group by all;

-- The value of the first of some labels that a pod has.
create macro first_label(label, names) as
    list_filter(list_transform(names, lambda name: label[name]), lambda value: name_key(value) is not null)[1];
