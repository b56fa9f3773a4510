-- Times are UTC. Fact tables have no keys: a load only ever adds rows, and the newest load wins when read.

create table raw.about as select uuid()::varchar as warehouse_id, 0 as format_version;

create table raw.loads (
    id integer not null,
    kind varchar not null,
    source varchar not null,
    name varchar not null,
    digest varchar,
    is_pull boolean not null,
    covers_from timestamp,
    covers_to timestamp,
    first_at timestamp,
    last_at timestamp,
    cursor varchar,
    rows bigint not null,
    replaced bigint not null,
    loaded_at timestamp not null,
    loaded_by varchar not null,
    undone_at timestamp,
    undone_by varchar,
    is_compacted boolean not null default false
);

-- The stretches of time that each load or undo changed. A build redoes those after its last revision.
create table raw.revisions (
    revision integer not null, load_id integer not null, kind varchar not null,
    start timestamp, "end" timestamp, rows bigint not null
);

create table raw.allocations (
    load_id integer not null, window_start timestamp not null, window_end timestamp not null,
    cluster varchar not null, node varchar, namespace varchar, controller varchar, controller_kind varchar,
    pod varchar, container varchar, labels varchar, start timestamp, "end" timestamp,
    total_cost decimal(18, 9) not null, gpu_cost decimal(18, 9) not null, gpu_hours decimal(18, 9) not null,
    gpu_usage double, gpu_model varchar, has_null_cost boolean
);

create table raw.assets (
    load_id integer not null, window_start timestamp not null, window_end timestamp not null,
    cluster varchar not null, node varchar not null, node_type varchar, gpu_model varchar,
    gpu_count double, gpu_hours decimal(18, 9), gpu_cost decimal(18, 9), total_cost decimal(18, 9)
);

create table raw.requests (
    load_id integer not null, request_id varchar not null, start timestamp not null, "end" timestamp not null,
    pod varchar, workload varchar, model varchar, namespace varchar, cluster varchar,
    team varchar, service varchar, task_id varchar, session_id varchar, gpus double,
    input_tokens bigint, output_tokens bigint, queue_ms double, ttft_ms double, status varchar
);

-- What each load of requests names on each UTC date, so that coverage needs no pass over the requests.
create table raw.request_targets (
    load_id integer not null, start timestamp not null, "end" timestamp not null,
    cluster varchar, namespace varchar, pod varchar, workload varchar, model varchar, requests bigint not null
);

create table raw.holds (
    load_id integer not null, hold_id varchar not null, kind varchar not null, pod varchar not null,
    start timestamp not null, "end" timestamp not null, namespace varchar, cluster varchar, workload varchar,
    gpus double, team varchar, service varchar, session_id varchar, result varchar, caused_by varchar,
    derived boolean
);

create table raw.metrics (
    load_id integer not null, time timestamp not null, pod varchar not null, name varchar not null,
    value double, namespace varchar, cluster varchar, model varchar, series varchar, le double
);

create table raw.outcomes (
    load_id integer not null, service varchar not null, finished_at timestamp, started_at timestamp,
    verdict varchar, score double, task_id varchar, attempt bigint, count bigint, recorded_at timestamp,
    latency_ms double, deadline timestamp, on_time boolean, task_type varchar, review_minutes double
);

create table raw.invoices (
    load_id integer not null, month varchar not null, cluster varchar not null,
    amount decimal(28, 9) not null, item varchar
);
