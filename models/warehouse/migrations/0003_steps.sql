alter table raw.sweeps add column customer varchar;
