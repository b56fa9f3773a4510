create table raw.tariffs (
    load_id integer not null, starts date not null, ends date, workload varchar not null,
    input_per_million decimal(24, 9) not null, output_per_million decimal(24, 9) not null,
    cached_input_per_million decimal(24, 9), currency varchar
);

create table raw.reservations (
    load_id integer not null, starts date not null, ends date, team varchar not null, gpus double not null,
    cluster varchar, gpu_model varchar
);

-- What a line was for, where its state does not say; what it bought, where that is not GPU-hours; and, as a JSON
-- object, a correction's amount by cluster.
alter table raw.statement_lines add column note varchar;
alter table raw.statement_lines add column quantity decimal(28, 6);
alter table raw.statement_lines add column unit varchar;
alter table raw.statement_lines add column clusters varchar;

-- The tables that made a statement, as Parquet, kept when it is closed.
create table raw.statement_files (statement_id integer not null, name varchar not null, content blob not null);
