-- A statement is never changed or deleted. Reopening only marks it.
create table raw.statements (
    id integer not null,
    month varchar not null,
    closed_at timestamp not null,
    closed_by varchar not null,
    is_forced boolean not null,
    digest varchar not null,
    terms varchar not null,
    settings varchar not null,
    bridge varchar not null,
    reopened_at timestamp,
    reopened_by varchar,
    reopened_because varchar
);

create table raw.statement_lines (
    statement_id integer not null, position integer not null,
    team_key varchar not null, team_name varchar not null, cost_center varchar, gl_account varchar,
    heading varchar not null, cluster varchar, service_name varchar, workload varchar, state varchar,
    corrects varchar, corrects_team varchar, gpu_hours decimal(28, 6), amount decimal(28, 2) not null
);

-- A closed month's cost by cluster and team, under its own settings, as of a revision. It can be made again.
create table raw.closed_ledgers (
    statement_id integer not null, revision integer not null, basis varchar not null, costs varchar not null
);
