"""Alertmanager's API, which takes alerts and routes them by its own rules."""

from datetime import UTC, datetime, timedelta

import requests

from app.delivery import http_policy
from app.delivery.message import Message, RateLimited
from models.core.errors import Refused

FIRES_FOR = timedelta(days=1)
"""An alert is sent once, and Alertmanager would resolve one without an end after five minutes."""
_PATH = "/api/v2/alerts"
_RETRY = http_policy.retry(3, wait_s=0.5)


class AlertmanagerSender:
    takes_attachments = combines = False

    def __init__(self, url: str, variable: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise Refused(f"{variable} must hold Alertmanager's address, such as http://alertmanager:9093.")
        self._url = url.rstrip("/").removesuffix(_PATH) + _PATH

    def send(self, message: Message) -> None:
        now = datetime.now(UTC)
        name = "".join(word.title() for word in message.labels.get("kind", message.what).split("_"))
        alert = {
            "labels": {"alertname": f"Goodspend{name}", "severity": "warning", "id": message.key} | message.labels,
            "annotations": {"summary": message.title, "description": message.body},
            "startsAt": now.isoformat(),
            "endsAt": (now + (FIRES_FOR if message.what == "alert" else timedelta(minutes=5))).isoformat(),
            "generatorURL": message.link,
        }
        try:
            with http_policy.applied(_RETRY):
                answer = requests.post(
                    self._url, json=[alert], timeout=(15, http_policy.TIMEOUT_S), allow_redirects=False
                )
        except (OSError, ValueError):  # their messages can quote the address, with its password
            raise Refused("Alertmanager could not be reached. Check its address, and that it is up.") from None
        if (status := answer.status_code) != 200:
            kind = RateLimited if status == 429 else Refused
            raise kind(f"Alertmanager answered {status}. Check its address and login, and its log.")
