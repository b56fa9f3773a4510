alter table raw.statement_lines add column department varchar;
