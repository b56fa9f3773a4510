create table raw.jobs (
    load_id integer not null, job_id varchar not null, gpus double not null, runtime_minutes double not null,
    earliest_start timestamp not null, deadline timestamp not null, team varchar, interruptible boolean,
    startup_minutes double, checkpoint_minutes double
);

create table raw.loadtests (
    load_id integer not null, workload varchar, model varchar, hardware varchar, settings varchar, mix varchar,
    replicas bigint, request_rate double, concurrency bigint, throughput double not null,
    completed bigint, failed bigint, input_tokens double, output_tokens double,
    ttft_ms double, tpot_ms double, percentile double, pass_rate double, tested_at timestamp
);

create table raw.changes (
    load_id integer not null, time timestamp not null, service varchar not null, what varchar not null,
    "from" varchar, "to" varchar, note varchar
);
