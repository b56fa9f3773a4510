-- One row per kind of input, or of hold, that has ever been loaded. Figures that need another are not measured.
-- publish: whole, visible to all
select distinct kind from raw.loads where undone_at is null and rows > 0
union select distinct kind || ' holds' from raw.holds
union select distinct kind || ' holds' from published_hold_days
union select distinct 'prewarm holds' from published_prewarms
