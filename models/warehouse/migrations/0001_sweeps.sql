-- What a sweep on Spark brings back in place of the requests. `part` says what a row is:
--   window   a workload's window that the logs cover, its summary, and the `inputs` that it was swept against
--   traffic  the requests of one team and service in that window
--   share    their nanoseconds of one segment of a pod's life, beginning at `start`
--   arrival  a request that began on a pod during a pre-warm
create table raw.sweeps (
    load_id integer not null, part varchar not null, workload varchar not null,
    window_start timestamp not null, window_end timestamp not null, inputs varchar,
    pod varchar, start timestamp, team varchar, service varchar, session_id varchar,
    found_pod boolean, is_certain boolean, is_unambiguous boolean, in_own_session boolean,
    requests bigint, finished bigint, micros_in_flight bigint, served bigint, busy bigint,
    without_tokens bigint, input_tokens bigint, output_tokens bigint
);
