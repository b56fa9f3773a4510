-- One row per load, and spelling of a service and a grader in it, with their settings. The lowest `trust` decides.
-- Reviewers rank after the listed graders. The first two listed are the reviewer and the judge; without a list, the
-- reviewers check all others.
-- needs: outcome_sources
with spellings as (
    select load_id, service as spelling, grader as grader_spelling, is_evaluation, is_from_team from outcome_sources
    union
    select load_id, agent, grader, is_evaluation, is_from_team
    from outcome_sources
    join (select distinct service, agent from branch_agents) using (service)
)
select n.*, service_of(spelling) as service, coalesce(name_key(grader_spelling), name_key(l.source)) as grader,
    list_position(list_concat(s.graders, if(is_evaluation, [], $reviewers)), grader) as trust,
    s.graders is not null as has_list,
    coalesce(trust = 1 or not has_list and trust is not null, false) as is_reviewer,
    coalesce(if(has_list, grader = s.graders[2], trust is null), false) as is_judge,
    s.min_score, s.deadline_ms, l.covers_from, l.covers_to
from spellings as n
join raw.loads as l on l.id = n.load_id
left join service_settings as s on s.service_key = service_of(spelling)
