create table raw.jobs (
    load_id integer not null, job_id varchar not null, gpus double not null, runtime_minutes double not null,
    earliest_start timestamp not null, deadline timestamp not null, team varchar, interruptible boolean,
    startup_minutes double, checkpoint_minutes double
);
