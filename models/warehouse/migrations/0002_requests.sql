alter table raw.requests add column provider varchar;
alter table raw.requests add column cost decimal(18, 9);
alter table raw.requests add column currency varchar;
alter table raw.requests add column cached_input_tokens bigint;
alter table raw.requests add column handled_as varchar;
alter table raw.request_targets add column provider varchar;
