"""Replicas, followers and engines the slow way, on top of the rules for single pods."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache

from tests.ledger.brute_force import MINUTE, Rules, minutes


class FleetRules(Rules):
    def __init__(self, fleet, policy):
        self.places, world = fleet.places, fleet.world
        rows = [
            row | {"controller": self.places[row["pod"]].workload} if row["pod"] else row for row in world.allocations
        ]
        super().__init__(replace(world, allocations=rows), policy)
        # A hold that both a leader and its worker declare is the leader's, which comes first.
        self.declared = [
            *{(one["hold_id"], self.places[one["pod"]].replica): one for one in world.holds[::-1]}.values()
        ]
        self.leads, self.members = cache(self.leads), cache(self.members)
        self.engines, self.gauged = defaultdict(list), {sample["pod"] for sample in fleet.metrics}
        for sample in fleet.metrics:
            self.engines[sample["pod"], sample["time"]].append(sample["value"] > 0)

    def members(self, pod):
        return [name for name, place in self.places.items() if place.replica == self.places[pod].replica]

    def leads(self, pod, day):
        def is_named(name):
            days = {record[end].date() for record in self.requests[name] for end in ("start", "end")}
            return day in days or name in self.gauged

        members = self.members(pod)
        return [*filter(is_named, members)] or [name for name in members if self.places[name].is_leader]

    def beside(self, row, day, pods):
        """The rows of these pods in the same window, on that day."""
        rows = [one for name in pods for one in self.rows[name] if one["window_start"] == row["window_start"]]
        return [one for one in rows if day in self.days_of(one)]

    def is_covered(self, row, day):
        return super().has_records(row, day)

    def activity(self, row, day):
        return row["gpu_usage"] if (row["cluster"], day) in self.live else None

    def may_be_spare(self, row, day):
        leads = self.leads(row["pod"], day)
        has_gpu_lead = any(self.rows[name][0]["gpu_hours"] for name in leads)
        return self.places[row["pod"]].is_ray and row["gpu_hours"] and row["pod"] not in leads and has_gpu_lead

    def is_unled(self, row, day):
        leads = self.beside(row, day, self.leads(row["pod"], day))
        return leads and not self.is_covered(row, day) and not any(one["gpu_hours"] for one in leads)

    def followed(self, row, day):
        leads = self.leads(row["pod"], day)
        if (
            row["pod"] in leads
            or self.is_unled(row, day)
            or (self.may_be_spare(row, day) and not self.activity(row, day))
        ):
            return []
        return self.beside(row, day, leads)

    def holds_on(self, row, day):
        replica = self.beside(row, day, self.members(row["pod"]))
        pods = [
            one["pod"] for one in replica if one is row or self.is_unled(row, day) or row in self.followed(one, day)
        ]
        return [hold for hold in self.declared if hold["pod"] in pods]

    def spend(self, row):
        if not row["pod"]:
            yield from super().spend(row)
            return
        lived = minutes(row["start"], row["end"])
        for day in self.days_of(row):
            today = [moment for moment in lived if moment.date() == day]
            lines = [
                (line, share * Fraction(lead["total_cost"]), is_pooled)
                for lead in self.followed(row, day) or [row]
                for line, share, is_pooled in self.own_lines(lead, day)
            ]
            total = sum(cost for _, cost, _ in lines)
            for line, cost, is_pooled in lines:
                yield today[0], line, cost / total * len(today) / len(lived), is_pooled

    def own_lines(self, row, day):
        self.holds = defaultdict(list, {row["pod"]: self.holds_on(row, day)})
        return [found[1:] for found in super().spend(row) if found[0].date() == day]

    def in_flight(self, row, day):
        """Each request of the replica, with its minutes in the row's window."""
        piece = self.piece(row, day)
        requests = [one for name in self.members(row["pod"]) for one in self.requests[name]]
        spans = [
            (one, (min(one["end"], piece[-1] + MINUTE) - max(one["start"], piece[0])) // MINUTE) for one in requests
        ]
        return [(request, length) for request, length in spans if length > 0]

    def has_records(self, row, day):
        """An unnamed worker of unknown activity may have done any request of the window."""
        is_unknown = self.may_be_spare(row, day) and self.activity(row, day) is None
        return self.is_covered(row, day) and not (is_unknown and self.in_flight(row, day))

    def instant(self, row, moment, is_alive):
        for state, record, share in super().instant(row, moment, is_alive):
            users = self.in_flight(row, moment.date()) if state == "unmeasured" else []
            for user, length in users or [(record, 1)]:
                yield state, user, share * length / (sum(length for _, length in users) or 1)

    def gauge(self, row, moment):
        following = moment + (5 - moment.minute % 5) * MINUTE
        engines = self.engines.get((row["pod"], following))
        return None if engines is None else Fraction(sum(engines), len(engines))

    def claimants(self, hold):
        leads = self.leads(hold["pod"], hold["start"].date())
        return [hold["pod"]] if hold["pod"] in leads else leads

    def team(self, record):
        lead = self.claimants(record)[0]
        return super().team(record | {"pod": lead})
