"""Slack, Teams, e-mail, webhooks and Apprise's other services."""

import logging
import re
from pathlib import Path

from apprise import Apprise, AppriseAsset, AppriseAttachment, NotifyFormat, NotifyType, OverflowMode
from apprise.attachment.memory import AttachMemory
from apprise.plugins import slack
from apprise.plugins.email import NotifyEmail
from apprise.plugins.slack import NotifySlack, SlackMode
from apprise.plugins.workflows import NotifyWorkflows

from app.delivery import failures, http_policy
from app.delivery.message import Message
from models.core.errors import Refused

RETRIES, WAIT_S = 3, 2
"""Enough for Slack's and Teams' per-second rate limits. The URL's `retry` and `wait` replace them."""
_TEMPLATES = Path(__file__).parent
_COPIED_FLOW = re.compile(
    r"(?:https|workflows?)://(?P<host>[^/]+)(?P<direct>/powerautomate/automations/direct(?:/cu/(?P<route>\d+))?)?"
    r"/workflows/(?P<flow>[\w-]+)/triggers/(?P<trigger>[^/]+)/paths/invoke/?\?(?P<query>.+)",
    re.I,
)
# Apprise stops at 32 ASCII characters. Slack allows 80, in any script.
slack.CHANNEL_RE = re.compile(r"^(?P<channel>[+#@]?[\w.-]{1,80})(:(?P<thread_ts>[0-9.]+))?$")


class AppriseSender:
    def __init__(self, url: str, variable: str) -> None:
        logging.getLogger("apprise").propagate = False  # its lines can quote the URL, and so can urllib3's
        for library in ("apprise", "urllib3"):
            logging.getLogger(library).setLevel(logging.ERROR)
        asset = AppriseAsset(
            app_id="Goodspend",
            app_desc="Goodspend",
            app_url="",
            image_url_mask="",
            image_url_logo="",
            async_mode=False,
            service_timeout=0,  # else it sends from another thread, and gives up on a message that may yet arrive
            default_service_retry=RETRIES,
            default_service_wait=WAIT_S,
        )
        service = Apprise.instantiate(_apprise_url(url), asset=asset)
        if service is None:
            raise Refused(
                f"{variable} does not hold an Apprise URL, such as slack://..., workflows://..., mailtos://... or "
                'jsons://.... For Alertmanager, set type = "alertmanager".'
            )
        service.optional = False  # or a failure would pass for a delivery
        self._retry = http_policy.retry(service.retry, service.wait)
        if not isinstance(service, NotifyEmail):  # Apprise repeats after any failure, even one to answer
            service.retry = 0
        if not re.search(r"[?&]rto=", url):
            service.socket_read_timeout = http_policy.TIMEOUT_S
        if isinstance(service, NotifyEmail) and not re.search(r"[?&]cto=", url):  # SMTP has this one timeout
            service.socket_connect_timeout = http_policy.TIMEOUT_S
        # Teams takes 25 posts in 300 s from all of one person's flows.
        self.combines = isinstance(service, NotifyWorkflows)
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
        with http_policy.applied(self._retry) as traffic:
            result = self._apprise.notify(
                title=message.title,
                body=message.body if self._card is not None else f"{message.body}\n\n{message.link}",
                # Text is escaped for Markdown on its way to Teams, where our card would show the backslashes.
                body_format=None if isinstance(self._card, NotifyWorkflows) else NotifyFormat.TEXT,
                notify_type=NotifyType.WARNING if message.what == "alert" else NotifyType.INFO,
                attach=AppriseAttachment(files) if files else None,
            )
        if not result:
            raise failures.explain(str(self._service.service_name), traffic)

    def _lay_out(self, service: NotifySlack | NotifyWorkflows, template: str) -> None:
        service.template.add(str(_TEMPLATES / template))
        self._card = service


def _apprise_url(url: str) -> str:
    """Under `workflows://`, Apprise would take the first folder of a flow's own path for its id."""
    if not (copied := _COPIED_FLOW.fullmatch(url)):
        return url
    if copied["trigger"] != "manual":
        raise Refused("The flow has another trigger. Use the one for a Teams webhook request.")
    options = "&pa=yes" * bool(copied["direct"]) + (f"&route={copied['route']}" if copied["route"] else "")
    return f"workflows://{copied['host']}/{copied['flow']}/?{copied['query']}{options}"
