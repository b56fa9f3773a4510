-- The days whose work is on tasks that finish on these days, or did until now, or on which those tasks started.
select day from published_task_work
semi join (from published_task_results where list_contains($days, day)) using (service, task_id)
union
select since from published_outcomes_daily where list_contains($days, day)
union
select day from published_outcome_edges where list_has_any(finish_days, $days)
