-- An evaluation is stored as a span under the one that it judges, with the role evaluation or trace_evaluation.
alter table raw.spans add column evaluation varchar;
alter table raw.spans add column verdict varchar;
alter table raw.spans add column score double;
alter table raw.spans add column is_by_person boolean;

-- Set on the outcomes that are derived from evaluations. They are replaced whenever their trace changes.
alter table raw.outcomes add column trace_id varchar;
