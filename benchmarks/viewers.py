"""Viewers that speak the dashboard's own protocol, so that the time measured is the server's."""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from app.dashboard.navigation import views_for
from benchmarks.fleet_data import TEAMS

PAGES = list(views_for(is_admin=True))
PERIODS = ("Last 7 days", "Last 30 days", "All time")


def view(url: str, page: str, filters: dict[str, str]) -> float:
    request = BackMsg()
    request.rerun_script.page_name = "" if page == "overview" else page
    request.rerun_script.query_string = urlencode(filters)
    address = f"{url.replace('http', 'ws')}/_stcore/stream"
    with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        started = time.perf_counter()
        socket.send(request.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(socket.recv())
            if answer.delta.new_element.HasField("exception"):
                raise RuntimeError(f"{page} failed with {filters}")
            if answer.HasField("script_finished") and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return time.perf_counter() - started


def browse(url: str, seed: int, goes_on: Callable[[int], bool], pause_s: float = 0) -> list[tuple[float, str]]:
    """Opens the pages in turn with filters chosen at random, each in a new session."""
    chance, times = random.Random(seed), []
    while goes_on(len(times)):
        page = PAGES[(seed + len(times)) % len(PAGES)]
        filters = {"period": chance.choice(PERIODS)}
        if chance.random() < 0.7:
            filters["team"] = f"team-{chance.randrange(TEAMS)}"
        time.sleep(chance.uniform(0, 2 * pause_s))
        times.append((view(url, page, filters), page))
    return times


def crowd(url: str, viewers: int, goes_on: Callable[[int], bool]) -> list[tuple[float, str]]:
    """Each viewer waits five seconds on average before each page."""
    with ThreadPoolExecutor(viewers) as pool:
        return [one for times in pool.map(lambda seed: browse(url, seed, goes_on, 5), range(viewers)) for one in times]


def at_once(url: str, pages: list[str]) -> float:
    with ThreadPoolExecutor(len(pages)) as pool:
        return max(pool.map(lambda page: view(url, page, {}), pages))


def summary(times: list[tuple[float, str]]) -> str:
    cuts = statistics.quantiles([seconds for seconds, _ in times], n=20, method="inclusive")
    slowest = ", ".join(f"{page} {seconds:.2f}" for seconds, page in sorted(times, reverse=True)[:5])
    return f"p50 {cuts[9]:.2f} s, p95 {cuts[18]:.2f} s of {len(times)} views (slowest: {slowest})"
