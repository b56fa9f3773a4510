-- Each `compact` that dropped request-level detail, and the first day that it left live.
create table raw.compactions (first_live_day date not null, timezone varchar not null, compacted_at timestamp not null);

-- The published Parquet files of the days before that, which can no longer be worked out from the loads.
create table raw.kept_files (table_name varchar not null, key varchar not null, content blob not null);
