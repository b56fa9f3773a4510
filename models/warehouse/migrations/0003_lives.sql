-- An hour's part of the life of a GPU pod, or of a node where `pod` is empty. The bill needs it, so it outlives compaction.
-- `ran_at` is the first time in the hour by which a container had run. The other `_at` times are set in their own hour.
-- `gpu_hourly` is the node's price of one GPU, and `other_hourly` the price of the CPU and memory that were reserved.
create table raw.lives (
    load_id integer not null, window_start timestamp not null, window_end timestamp not null,
    cluster varchar, node varchar not null, namespace varchar, pod varchar, uid varchar, controller varchar, labels varchar,
    start timestamp not null, "end" timestamp not null,
    scheduled_at timestamp, ran_at timestamp, ready_at timestamp, ended_at timestamp,
    gpus double, gpu_model varchar, gpu_hourly double, other_hourly double
);

alter table raw.assets add column start timestamp;
alter table raw.assets add column "end" timestamp;
alter table raw.assets add column provider varchar;
