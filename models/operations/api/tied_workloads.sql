-- One row per workload, and team or service that an admin's requests, holds or re-charges have tied to it.
select workload, team, service from workload_users
union
select workload, to_team, null from recharge_parts where workload is not null and to_team is not null
