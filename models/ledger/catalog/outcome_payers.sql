-- One row a day and service that has outcomes: where it ran, and how many teams paid. By that number a
-- team's member can tell whether the lines that they see are the whole service.
-- publish: whole, visible by service
select day, service, list_sort(list(distinct cluster)) as clusters, count(distinct team) as payers
from published_payer_days
where cost is not null and service in (select service from published_outcome_loads)
group by all
