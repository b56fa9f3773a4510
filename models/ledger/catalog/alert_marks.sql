-- One row a time that an admin acknowledged, muted or reopened an alert.
-- publish: whole, visible by team
select * replace (team_of(team) as team, service_of(service) as service) from raw.alert_marks
