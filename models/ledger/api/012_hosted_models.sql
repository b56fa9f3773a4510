-- One row per day, provider and hosted model.
-- needs: api_calls
select distinct day, provider, model from api_calls
