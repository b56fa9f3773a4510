-- Those of them that run on our GPUs.
from known_targets
where pod is not null or model is null or model not in (select model from routed_models where pattern = 'external')
