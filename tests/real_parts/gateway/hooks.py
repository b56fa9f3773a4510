"""Runs inside LiteLLM, in place of its database: it knows each key's team, and writes the logs to files."""

import json
from pathlib import Path

from litellm.integrations.custom_logger import CustomLogger
from litellm.proxy._types import LitellmUserRoles, UserAPIKeyAuth
from litellm.proxy.spend_tracking.spend_tracking_utils import get_logging_payload


async def team_of_key(request, api_key):
    team = api_key.removeprefix("sk-")
    if team == "admin":
        return UserAPIKeyAuth(api_key=api_key, user_role=LitellmUserRoles.PROXY_ADMIN)
    return UserAPIKeyAuth(api_key=api_key, team_id=f"id-of-{team}", team_alias=team)


def append(name, entry):
    with Path(name).open("a") as file:
        file.write(json.dumps(entry, default=str) + "\n")


class Files(CustomLogger):
    async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
        # The row that LiteLLM would insert into LiteLLM_SpendLogs.
        append("spend_logs.jsonl", get_logging_payload(kwargs, response_obj, start_time, end_time))
        append("payloads.jsonl", kwargs["standard_logging_object"])

    async def async_log_failure_event(self, kwargs, response_obj, start_time, end_time):
        append("payloads.jsonl", kwargs["standard_logging_object"])


files = Files()
