"""Why a post failed, and the fix. Only known error codes are taken from a response, which can quote the address."""

import re

import requests

from app.delivery.http_policy import Traffic
from app.delivery.message import RateLimited
from models.core.errors import Refused

_BY_STATUS = {
    401: "Check the URL's token.",
    403: "Check the URL's token.",
    404: "Check that the webhook still exists.",
    410: "Check that the webhook still exists.",
    429: "It is rate-limiting messages. Alerts and digests are tried again at the next run.",
}
_BY_SLACK_ERROR = {
    "not_in_channel": "Invite the app to the channel with /invite.",
    "channel_not_found": "Check the channel's name. If it is private, invite the app to it.",
    **dict.fromkeys(("is_archived", "channel_is_archived"), "Unarchive the channel, or choose another."),
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "invalid_token", "token_revoked", "token_expired", "account_inactive"),
        "Make a new token or webhook, and replace the address.",
    ),
    **dict.fromkeys(
        ("no_service", "no_service_id", "no_active_hooks", "no_team", "team_disabled"),
        "The webhook was removed or disabled. Make a new one.",
    ),
    **dict.fromkeys(
        ("action_prohibited", "restricted_action", "posting_to_general_channel_denied"),
        "Ask a Slack admin to let the app post there, or choose another channel.",
    ),
    "missing_scope": "Give the app the scopes chat:write and files:write, and install it again.",
}


def explain(service: str, traffic: Traffic) -> Refused:
    for outcome in reversed(traffic.outcomes):
        if isinstance(outcome, requests.ReadTimeout):
            return Refused(f"{service} did not answer in time, so the message may have arrived. Check the receiver.")
        if isinstance(outcome, requests.exceptions.SSLError):
            return Refused(f"{service} has no trusted certificate. Point REQUESTS_CA_BUNDLE at its CA certificate.")
        if not isinstance(outcome, requests.Response):
            break
        status = outcome.status_code
        if service == "Slack" and status != 429 and (error := _slack_error(outcome.text)):
            return Refused(f"Slack answered {error}. {_BY_SLACK_ERROR.get(error, 'See its list of errors.')}")
        if status >= 400:
            kind = RateLimited if status == 429 else Refused
            return kind(f"{service} answered {status}. {_BY_STATUS.get(status, 'Check its log, and the URL.')}")
    return Refused(
        f"{service} could not be reached, or refused the message. Check the URL's host, port, login and recipients."
    )


def _slack_error(answer: str) -> str | None:
    """A bot's is in JSON under status 200, and a webhook's is the whole answer."""
    found = re.search(r'"error"\s*:\s*"([a-z_]{3,50})"|\A([a-z_]{3,50})\Z', answer.strip())
    return found[1] or found[2] if found else None
