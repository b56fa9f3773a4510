alter table raw.statement_lines add column department varchar;
-- A JSON list with the line's cost and GPU-hours for each way that its pods were labelled, if any was.
alter table raw.statement_lines add column labels varchar;
