"""The accounting rules done the slow way, minute by minute in fractions, sharing nothing with the SQL."""

import json
from collections import defaultdict
from datetime import timedelta
from fractions import Fraction
from functools import cache
from typing import NamedTuple

MINUTE = timedelta(minutes=1)


class Line(NamedTuple):
    day: object
    cluster: str
    workload: str | None
    state: str
    team: str
    service: str


def ledger(world, policy, rules=None):
    """Line -> (cost, GPU cost)."""
    rules = rules or Rules(world, policy)
    lines, pooled, shared = Sums(), Sums(), Sums()
    for row in rules.bill:
        for moment, line, share, is_pooled in rules.spend(row):
            target = shared if line.state in ("idle", "overhead") else pooled if is_pooled else lines
            amounts = (Fraction(row["total_cost"]) * share, Fraction(row["gpu_cost"]) * share)
            target.add(line._replace(day=moment.date()), *amounts)

    for line, amounts in pooled.items():
        weights = defaultdict(Fraction)
        for served, (cost, _) in lines.items():
            is_recent = 0 <= (line.day - served.day).days <= 6
            if served.state == "serving" and served.workload == line.workload and is_recent:
                weights[served.team, served.service] += cost
        lines.divide(line, amounts, weights, otherwise=(line.team, line.service))

    lines = rules.settle(lines)
    direct = dict(lines)
    for line, (cost, gpu) in shared.items():
        pools = [((cost, gpu), lambda c, g: c)]
        if line.state == "idle":
            pools = [((gpu, gpu), lambda c, g: g), ((cost - gpu, 0), lambda c, g: c - g)]
        for amounts, basis in pools:
            weights = defaultdict(Fraction)
            for other, own in direct.items():
                if (other.day, other.cluster) == (line.day, line.cluster) and policy[line.state] != "platform":
                    weights[other.team, other.service] += basis(*own)
            weights = {payer: weight for payer, weight in weights.items() if weight > 0}
            if policy[line.state] == "even":
                weights = {
                    (team, service): weight / sum(w for (t, _), w in weights.items() if t == team)
                    for (team, service), weight in weights.items()
                }
            lines.divide(line, amounts, weights, otherwise=("platform", "platform"))
    return lines


class Sums(dict):
    def add(self, line, cost, gpu):
        before = self.get(line, (0, 0))
        self[line] = (before[0] + cost, before[1] + gpu)

    def divide(self, line, amounts, weights, otherwise):
        weights = {payer: weight for payer, weight in weights.items() if weight > 0} or {otherwise: 1}
        for (team, service), weight in weights.items():
            share = Fraction(weight) / sum(weights.values())
            self.add(line._replace(team=team, service=service), *(amount * share for amount in amounts))


@cache
def minutes(start, end):
    return [start + step * MINUTE for step in range((end - start) // MINUTE)]


def admitted(request):
    return request["start"] + timedelta(milliseconds=request.get("queue_ms") or 0)


def owner_of(row):
    return json.loads(row["labels"])["team"] or row["namespace"]


def team_of(record, owner):
    return record["team"] or ("blue" if record["service"] == "search" else owner)


class Rules:
    def __init__(self, world, policy):
        self.policy, self.bill = policy, world.allocations
        self.rows, self.requests, self.holds = (
            _by_pod(rows) for rows in (world.allocations, world.requests, world.holds)
        )
        self.first = min(request["start"] for request in world.requests).replace(minute=0)
        self.last = (max(request["end"] for request in world.requests) + 59 * MINUTE).replace(minute=0)
        self.named = {
            row["controller"]
            for request in world.requests
            for row in self.rows[request["pod"]]
            if {request["start"].date(), request["end"].date()} & self.days_of(row)
        }
        self.live = {
            (row["cluster"], day) for row in world.allocations if row.get("gpu_usage") for day in self.days_of(row)
        }

    def settle(self, lines):
        """The lines by which idle and overhead are divided."""
        return lines

    def days_of(self, row):
        lived = minutes(row["start"], row["end"]) or minutes(row["window_start"], row["window_end"])
        return {lived[0].date(), lived[-1].date()}

    def spend(self, row):
        """Yields (minute, line, share of the row, whether consumers divide it)."""
        lived = minutes(row["start"], row["end"])
        spread = lived or minutes(row["window_start"], row["window_end"])
        for moment in spread:
            if row["namespace"] != "ml":
                state = "idle" if row["namespace"] == "__idle__" else "overhead"
                yield moment, Line(None, row["cluster"], None, state, "", ""), Fraction(1, len(spread)), False
                continue
            for state, record, share in self.instant(row, moment, bool(lived)):
                team, is_pooled = self.payer(state, record, owner_of(row))
                service = (record and record["service"]) or row["controller"]
                line = Line(None, row["cluster"], f"{row['cluster']}/ml/{row['controller']}", state, team, service)
                yield moment, line, share / len(spread), is_pooled

    def piece(self, row, day):
        return [moment for moment in minutes(row["window_start"], row["window_end"]) if moment.date() == day]

    def has_records(self, row, day):
        piece = self.piece(row, day)
        return row["controller"] in self.named and self.first <= piece[0] and piece[-1] < self.last

    def gauge(self, row, moment):
        """The busy share of the pod's engines, or None if they are not scraped."""

    def claimants(self, hold):
        return [hold["pod"]]

    def instant(self, row, moment, is_alive):
        is_covered, busy = self.has_records(row, moment.date()), self.gauge(row, moment)

        def now(records):
            return [one for one in records[row["pod"]] if is_alive and one["start"] <= moment < one["end"]]

        left = Fraction(1)
        if is_covered and (flying := [one for one in now(self.requests) if admitted(one) <= moment]):
            has = Fraction(row["gpu_hours"]) * 60 / len(minutes(row["start"], row["end"]))
            asks = [min(Fraction(one["gpus"] or has), has) if has else 1 for one in flying]
            for request, ask in zip(flying, asks, strict=True):
                share = Fraction(ask) / max(sum(asks), has)
                left -= share
                yield "serving", request, share
        elif busy:
            left -= busy
            yield "serving", None, busy
        is_covered |= busy is not None

        def held(*kinds):
            return [one for one in now(self.holds) if one["kind"] in kinds]

        takers = (
            held("preemption")
            or (held("load") and (held("prewarm") or held("load")))
            or held("prewarm", *(["session"] if is_covered else []))
        )
        states = {"session": "session_hold", "load": "cold_start", "preemption": "preemption"}
        for hold in takers:
            yield states.get(hold["kind"]) or f"prewarm_{self.verdict(hold)}", hold, left / len(takers)
        if takers:
            return
        if is_covered:
            yield "standby", None, left
        elif row["gpu_usage"] is not None and (row["cluster"], moment.date()) in self.live:
            activity = min(Fraction(row["gpu_usage"]), 1)
            yield "active", None, activity
            yield "inactive", None, 1 - activity
        else:
            yield "unmeasured" if row["gpu_hours"] or row["gpu_cost"] else "general", None, left

    def verdict(self, hold):
        if hold["result"]:
            return "hit" if hold["result"] == "used" else "miss"
        for request in (one for pod in self.claimants(hold) for one in self.requests[pod]):
            if hold["start"] <= request["start"] <= hold["end"]:
                if hold["session_id"]:
                    is_claimed = request["session_id"] == hold["session_id"]
                else:
                    is_claimed = not (hold["team"] or hold["service"]) or self.team(request) == self.team(hold)
                if is_claimed:
                    return "hit"
        is_covered = self.rows[hold["pod"]][0]["controller"] in self.named
        return "miss" if is_covered and self.first <= hold["end"] < self.last else "open"

    def team(self, record):
        """By the pod's owner in the window where the record starts, else in the nearest of that day's."""
        rows, start = self.rows[record["pod"]], record["start"]
        exact = [row for row in rows if row["window_start"] <= start < row["window_end"]]
        that_day = [row for row in rows if start.date() in self.days_of(row)]
        return team_of(record, owner_of((exact or that_day or rows)[0]))

    def payer(self, state, record, owner):
        own = team_of(record, owner) if record else owner
        if state == "standby" or (state == "cold_start" and not (record["team"] or record["service"])):
            choice = self.policy["standby"]
        else:
            choice = self.policy[state] if state in ("prewarm_miss", "preemption") else None
        moved = {"owner": owner, "platform": "platform", "preemptor": record and record.get("caused_by")}
        return moved.get(choice) or own, choice == "consumers"


def _by_pod(rows):
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["pod"]].append(row)
    return grouped
