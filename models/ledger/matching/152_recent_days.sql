-- The days being built that the next hour is likely to build again: the last one billed, and the one before.
-- needs: target_windows
select day from days where day between $first_day and $last_day and day >= (select max(day) - 1 from history_billed_windows)
