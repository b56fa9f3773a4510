select team from team_settings
union
select team from jobs where team is not null
union
select team from prewarms where team is not null
union
select team from tariff_lines
union
select team from reservations
