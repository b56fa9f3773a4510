-- One row per day, provider and hosted model.
-- needs: hosted_targets
select distinct day, provider, model from hosted_targets
