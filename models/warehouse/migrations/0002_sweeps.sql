-- A `window` also has its gateway's notes and the `layout` of its pods; `traffic` and a `share` may name a task. New parts:
--   latency    the requests of one service in one bin of a `measure`
--   unmatched  a day's requests whose name, in `workload`, fits no pod or several
alter table raw.sweeps add column layout varchar;
alter table raw.sweeps add column untimed bigint;
alter table raw.sweeps add column checks bigint;
alter table raw.sweeps add column check_input bigint;
alter table raw.sweeps add column check_output bigint;
alter table raw.sweeps add column has_ttft boolean;
alter table raw.sweeps add column has_queue boolean;
alter table raw.sweeps add column task_id varchar;
alter table raw.sweeps add column task_request_at timestamp;
alter table raw.sweeps add column measure varchar;
alter table raw.sweeps add column bin integer;
alter table raw.sweeps add column low_ms double;
alter table raw.sweeps add column high_ms double;
alter table raw.sweeps add column fits varchar;
alter table raw.sweeps add column cluster varchar;
alter table raw.sweeps add column namespace varchar;
alter table raw.sweeps add column names_pod boolean;
