select distinct service from outcome_loads where list_contains($loads::integer[], load_id) order by service
