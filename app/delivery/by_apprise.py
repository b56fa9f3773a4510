"""Slack, Teams, e-mail, webhooks and Apprise's other services."""

import logging
import re
from pathlib import Path

from apprise import Apprise, AppriseAsset, AppriseAttachment, NotifyFormat, NotifyType, OverflowMode
from apprise.attachment.memory import AttachMemory
from apprise.plugins.slack import NotifySlack, SlackMode
from apprise.plugins.workflows import NotifyWorkflows

from app.delivery.message import Message
from models.core.errors import Refused

RETRIES, WAIT_S = 3, 2
"""Outlasts Slack's and Teams' limits by the second. The URL's `retry` and `wait` replace them."""
_TEMPLATES = Path(__file__).parent
_HINTS = {
    "429": "It is limiting the rate; add a longer `wait` to the URL.",
    "401": "Check the URL's token.",
    "403": "Check the URL's token.",
    "404": "Check that the webhook still exists.",
}


class AppriseSender:
    def __init__(self, url: str, variable: str) -> None:
        logging.getLogger("apprise").propagate = False  # its lines can quote the URL, and so can urllib3's debug lines
        for library in ("apprise", "urllib3"):
            logging.getLogger(library).setLevel(logging.WARNING)
        asset = AppriseAsset(
            app_id="Goodspend",
            app_desc="Goodspend",
            app_url="",
            image_url_mask="",
            image_url_logo="",
            async_mode=False,
            default_service_retry=RETRIES,
            default_service_wait=WAIT_S,
        )
        service = Apprise.instantiate(url, asset=asset)
        if service is None:
            raise Refused(
                f"{variable} does not hold an Apprise URL, such as slack://..., workflows://..., mailtos://... or "
                'jsons://.... For Alertmanager, set type = "alertmanager".'
            )
        service.optional = False  # or a failure would pass for a delivery
        if not isinstance(service, NotifyWorkflows):  # Teams takes 28 KB, far more than Apprise allows it
            service.overflow_mode = OverflowMode.SPLIT
        self._service, self._apprise = service, Apprise(service, asset=asset)
        self._card: NotifySlack | NotifyWorkflows | None = None
        self.takes_attachments = bool(service.attachment_support)
        # Both read markup in their usual layouts. These have the text in fields where they read none.
        if isinstance(service, NotifySlack):
            self.takes_attachments = service.mode == SlackMode.BOT
            if service.mode not in (SlackMode.WORKFLOW, SlackMode.WORKFLOW_TRIGGER) and not service.template:
                service.use_blocks, service.max_slack_body_len = True, service.max_slack_section_len
                self._lay_out(service, "slack.json")
        elif isinstance(service, NotifyWorkflows) and not service.template:
            self._lay_out(service, "teams.json")

    def send(self, message: Message) -> None:
        if self._card is not None:
            self._card.tokens["link"] = message.link
        files = [AttachMemory(one.content(), one.name, one.media_type) for one in message.attachments]  # type: ignore[no-untyped-call]
        result = self._apprise.notify(
            title=message.title,
            body=message.body if self._card is not None else f"{message.body}\n\n{message.link}",
            # Text is escaped for Markdown on its way to Teams, where our card would show the backslashes.
            body_format=None if isinstance(self._card, NotifyWorkflows) else NotifyFormat.TEXT,
            notify_type=NotifyType.WARNING if message.what == "alert" else NotifyType.INFO,
            attach=AppriseAttachment(files) if files else None,
        )
        if not result:
            raise Refused(self._why([entry.message for entry in result.logs()]))

    def _lay_out(self, service: NotifySlack | NotifyWorkflows, template: str) -> None:
        service.template.add(str(_TEMPLATES / template))
        self._card = service

    def _why(self, log: list[str]) -> str:
        """Only a status is taken from Apprise's log, whose words can hold a secret."""
        name = self._service.service_name
        if statuses := re.findall(r"error=(\d{3})\b", " ".join(log)):
            return f"{name} answered {statuses[-1]}. {_HINTS.get(statuses[-1], 'Check its log, and the URL.')}"
        return f"{name} could not be reached, or refused the message. Check the URL's host, port and login."
