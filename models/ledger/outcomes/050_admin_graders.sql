-- One row per attempt that an admin's record grades and a team has a record of, with the admin's most trusted grader.
-- needs: team_graders
select service, task_id, attempt,
    first({'grader': grader, 'trust': trust, 'is_reviewer': is_reviewer, 'is_judge': is_judge} order by trust, grader) as admin
from (from repeated_records where not is_from_team and (passed is not null or needs_min_score))
semi join (from repeated_records where is_from_team) using (service, task_id, attempt)
group by all
