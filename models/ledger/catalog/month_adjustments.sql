-- One row per month, cluster and team: its part of the invoices less the ledger, not rounded.
-- publish: whole, visible by team
select month, cluster, team_of(w.team) as team, amount from worked_adjustments as w
