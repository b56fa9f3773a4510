alter table raw.requests add column cache_write_tokens bigint;
alter table raw.requests add column service_tier varchar;
alter table raw.requests add column response_model varchar;
alter table raw.requests add column fallback_provider varchar;
alter table raw.requests add column customer varchar;
alter table raw.requests add column step varchar;

-- Set only on the calls that are derived from spans. Those rows are replaced whenever their trace changes.
-- `recorded_by` is caller, gateway or engine, and `span_loads` lists every load that holds one of the call's spans.
alter table raw.requests add column trace_id varchar;
alter table raw.requests add column span_id varchar;
alter table raw.requests add column step_id varchar;
alter table raw.requests add column recorded_by varchar;
alter table raw.requests add column is_sampled boolean;
alter table raw.requests add column caller_pod varchar;
alter table raw.requests add column caller_namespace varchar;
alter table raw.requests add column span_loads integer[];

alter table raw.request_targets add column fallback_provider varchar;
alter table raw.request_targets add column is_sampled boolean;

alter table raw.loads add column is_partial boolean;

alter table raw.rates add column cache_write_per_million decimal(28, 9);
alter table raw.rates add column service_tier varchar;
alter table raw.rates add column above_input_tokens bigint;

-- The key is trace_id and span_id. `role` is call, gateway, engine, tool, retrieval, agent or null.
-- `provider` is `ours` where the host shows that no provider answered.
create table raw.spans (
    load_id integer not null, trace_id varchar not null, span_id varchar not null, parent_id varchar,
    start timestamp not null, "end" timestamp not null, role varchar, name_hash ubigint, is_sampled boolean,
    request_id varchar, model varchar, response_model varchar, service_tier varchar, status varchar, handled_as varchar,
    provider varchar, fallback_provider varchar, caller_pod varchar, caller_namespace varchar,
    pod varchar, workload varchar, namespace varchar, cluster varchar, gpus double, queue_ms double, ttft_ms double,
    input_tokens bigint, output_tokens bigint, cached_input_tokens bigint, cache_write_tokens bigint,
    cost decimal(18, 9), currency varchar,
    team varchar, service varchar, task_id varchar, session_id varchar, customer varchar, step varchar, tool varchar,
    sent_by varchar[]
);

-- Derived from spans, as calls are: one row a tool or retrieval span. A call inside it has its `step_id`.
create table raw.steps (
    trace_id varchar not null, step_id varchar not null, start timestamp not null, "end" timestamp not null,
    role varchar not null, step varchar not null, has_failed boolean not null,
    team varchar, service varchar, task_id varchar not null, session_id varchar, customer varchar
);

-- Derived likewise: one row a span whose tokens or cost are in no call.
create table raw.uncounted_spans (
    trace_id varchar not null, span_id varchar not null, start timestamp not null, reason varchar not null,
    service varchar, tokens bigint, cost decimal(18, 9)
);
