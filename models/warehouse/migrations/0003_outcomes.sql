alter table raw.outcomes add column grader varchar;
alter table raw.outcomes add column trial varchar;
alter table raw.outcomes add column customer varchar;
alter table raw.outcomes add column value double;
