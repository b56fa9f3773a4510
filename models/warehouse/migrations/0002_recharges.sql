create table raw.recharges (
    load_id integer not null, starts date not null, ends date,
    team varchar, service varchar, namespace varchar, workload varchar, to_team varchar not null, share double
);
