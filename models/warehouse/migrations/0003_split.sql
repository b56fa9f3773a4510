-- A sweep's `traffic` also has its tokens. Earlier sweeps have none.
alter table raw.sweeps add column uncached_input_tokens bigint;
alter table raw.sweeps add column cached_input_tokens bigint;
