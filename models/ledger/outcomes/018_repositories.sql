-- The repositories with pull requests, unless an alias gives them to a service.
-- needs: outcome_sources
select distinct service from outcome_sources where starts_with(service, 'repo:') and starts_with(service_of(service), 'repo:')
