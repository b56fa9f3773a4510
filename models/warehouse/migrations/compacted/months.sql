-- One row per compacted month, and one more for each closed statement that read some of its days in its own way.
select statement_id, strftime(day, '%Y-%m') as month from raw.kept_windows
union select statement_id, strftime(day, '%Y-%m') from raw.kept_api_calls
union select statement_id, strftime(unnest([first_day, last_day]), '%Y-%m') from raw.kept_variants
