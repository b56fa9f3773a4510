-- One row per statement that was ever closed. `terms` holds its currency, time zone and policy in words.
-- publish: whole, visible to all
select id, month, closed_at, closed_by, is_forced, digest, terms, reopened_at, reopened_by from raw.statements
