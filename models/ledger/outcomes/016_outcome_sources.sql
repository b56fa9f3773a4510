-- One row per load, and spelling of a service and a grader in it.
-- needs: raw.outcomes
select distinct load_id, service, grader, trace_id is not null as is_evaluation, sent_by is not null as is_from_team
from stored_outcomes
