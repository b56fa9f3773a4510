-- One row per statement: the settings that made it, its bridge to the invoices, and why it was reopened.
-- publish: whole, visible to admins
select id, settings, bridge, reopened_because from raw.statements
