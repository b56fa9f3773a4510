-- Each change that Goodspend made to the settings file. `edits` is a JSON list of [keys, before, after].
create table raw.setting_changes (
    id integer not null, title varchar not null, edits varchar not null, has_secrets boolean not null,
    takes_back integer, changed_at timestamp not null, changed_by varchar not null
);

-- A row that deletes an invoice's item. An amount of zero could not: it would charge the cluster nothing.
alter table raw.invoices add column is_deleted boolean;
