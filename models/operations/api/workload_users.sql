-- One row a workload and team that its requests, holds or re-charges have made a payer, though not the owner.
select workload, team from claims_daily where workload is not null and team <> owner
union
select workload, to_team from recharge_parts where workload is not null and to_team is not null
