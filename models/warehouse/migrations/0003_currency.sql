-- The currency in which a load's money is read where it names none. The next build fills it in for older loads.
alter table raw.loads add column currency varchar;
