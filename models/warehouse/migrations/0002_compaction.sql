-- What the requests and samples of a compacted day showed, before any alias, policy, price or re-charge.
-- `place` is the pod, or the workload where the bill names no pod. A window has `shares` of its own, with teams
-- and services as the records spelled them, or else follows `leads`. The columns after those say what the
-- summaries in raw.kept_files were made with: `payers` has an entry for each share.
create table raw.kept_windows (
    statement_id integer, day date not null, window_start timestamp not null,
    cluster varchar not null, namespace varchar, place varchar not null, evidence varchar,
    shares struct(
        state varchar, hold_id varchar, prewarm ubigint, caused_by varchar,
        named_team varchar, named_service varchar, weight bigint
    )[],
    leads struct(cluster varchar, namespace varchar, place varchar, window_start timestamp, follows varchar, part double)[],
    workload varchar not null, cost decimal(24, 9), gpu_hours decimal(18, 9),
    payers struct(team varchar, service varchar)[]
);

create table raw.kept_api_calls (
    statement_id integer, day date not null, window_start timestamp not null, window_end timestamp not null,
    provider varchar, model varchar not null, cluster varchar, namespace varchar, pod varchar,
    team varchar, service varchar, task_id varchar, started_at timestamp, is_health_check boolean, currency varchar,
    has_cost boolean, has_input boolean, has_output boolean, requests bigint, cost decimal(38, 9),
    input_tokens bigint, cached_input_tokens bigint, output_tokens bigint
);

-- These two are now kept from before the re-charges, which format 1 did not have.
update raw.kept_files set table_name = 'task_costs' where table_name = 'task_requests';
update raw.kept_files set table_name = 'session_hours' where table_name = 'session_time';

-- The days that are kept a second time, with a `statement_id`, as a closed month's own settings read them.
create table raw.kept_variants (statement_id integer not null, first_day date not null, last_day date not null);
