-- One row per billed day of a busy service, with whether it worked as usual. That is null without telemetry.
-- Busy time saturates, so it must be nearer to the usual than a count of requests.
-- needs: usual_days
select service, day, requests,
    case
        when coalesce(requests >= 0.25 * usual_requests, working_cost >= 0.5 * usual_working_cost) then true
        when has_telemetry and usual_working_cost is not null then false
    end as worked
from outcome_payers
join usual_days using (service)
