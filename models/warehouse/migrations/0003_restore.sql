-- The highest ids in a warehouse that a restore replaced. New loads and statements are numbered above them.
alter table raw.about add column last_load_id integer default 0;
alter table raw.about add column last_statement_id integer default 0;
