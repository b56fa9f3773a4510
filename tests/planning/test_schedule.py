import random
from datetime import timedelta
from itertools import pairwise, permutations

import pytest

from models.core.errors import Refused
from models.planning.schedule import schedule, search
from tests.support.build import at


def job(name, gpus, minutes, ready=0, due=300, **other):
    times = {"earliest_start": at(ready), "deadline": at(due)}
    return {"job_id": name, "gpus": gpus, "runtime_minutes": minutes} | times | other


def in_use(rows, moment):
    return sum(row["gpus"] for row in rows if row["start"] <= moment < row["end"])


def checked_peak(jobs, rows):
    """Asserts that every job gets its run time inside its limits."""
    for one in jobs:
        parts = [row for row in rows if row["job_id"] == one["job_id"]]
        assert len(parts) == 1 or one["interruptible"]
        assert one["earliest_start"] <= parts[0]["start"] and parts[-1]["end"] <= one["deadline"]
        assert all(first["end"] < second["start"] for first, second in pairwise(parts))
        startup, checkpoint = one.get("startup_minutes", 0), one.get("checkpoint_minutes", 0)
        work = [
            (part["end"] - part["start"]).total_seconds() / 60 - startup - checkpoint * (part is not parts[-1])
            for part in parts
        ]
        assert min(work) > 0
        assert sum(work) == pytest.approx(one["runtime_minutes"], abs=1 / 60)
    return max(in_use(rows, row["start"]) for row in rows)


def brute_finish(jobs, gpus):
    """The earliest finish over every order of starting, or None."""
    finishes = []
    for order in permutations(jobs):
        rows = []
        for one in order:
            after = max([one["earliest_start"], *(row["start"] for row in rows)])
            moments = sorted({after, *(row["end"] for row in rows if row["end"] > after)})
            start = next((m for m in moments if in_use(rows, m) + one["gpus"] <= gpus), one["deadline"])
            end = start + timedelta(minutes=one["runtime_minutes"] + one.get("startup_minutes", 0))
            if end > one["deadline"]:
                break
            rows.append({"start": start, "end": end, "gpus": one["gpus"]})
        else:
            finishes.append(max(row["end"] for row in rows))
    return min(finishes, default=None)


def random_jobs(seed, count, **other):
    chance, jobs = random.Random(seed), []
    for number in range(count):
        minutes, ready = chance.randint(40, 280) / 4, chance.choice([0, 0, 17, 31.5])
        due = ready + minutes + 2 + chance.randint(0, 90)
        jobs.append(job(f"j{number}", chance.randint(1, 4), minutes, ready, due, startup_minutes=2, **other))
    return jobs


FOUR = [job(f"eval-{number}", 2, 60) for number in range(1, 5)]


def test_four_jobs_go_from_eight_gpus_to_four_with_the_same_gpu_hours():
    plan = schedule(FOUR, gpus=4)
    assert (plan.before.peak, plan.after.peak, plan.after.finish) == (8, 4, at(hours=2))
    assert plan.before.gpu_hours == plan.after.gpu_hours == 8
    assert plan.is_proven


def test_their_lowest_peak_is_two():
    plan = schedule(FOUR)
    assert (checked_peak(FOUR, plan.after.rows), plan.is_proven, plan.longest_delay_s) == (2, True, 3 * 3600)


@pytest.mark.parametrize("solver_alone", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_small_sets_match_a_brute_force(seed, solver_alone, monkeypatch):
    if solver_alone:
        monkeypatch.setattr(search, "pack", lambda *_: None)
    jobs = random_jobs(seed, 5)
    lowest = next(gpus for gpus in range(1, 21) if brute_finish(jobs, gpus))
    plan = schedule(jobs, time_limit_s=120)
    assert (checked_peak(jobs, plan.after.rows), plan.is_proven) == (lowest, True)

    plan = schedule(jobs, lowest + 1, time_limit_s=120)
    assert checked_peak(jobs, plan.after.rows) <= lowest + 1
    assert (plan.after.finish, plan.is_proven) == (brute_finish(jobs, lowest + 1), True)

    with pytest.raises(Refused) as refusal:
        schedule(jobs, lowest - 1, time_limit_s=120)
    assert brute_finish([one for one in jobs if one["job_id"] in str(refusal.value)], lowest - 1) is None


def test_a_split_pays_a_checkpoint_and_a_second_start_up():
    overheads = {"interruptible": True, "startup_minutes": 5, "checkpoint_minutes": 3}
    jobs = [job("train", 4, 100, due=173, **overheads), job("urgent", 4, 60, ready=60, due=120)]
    plan = schedule(jobs)
    assert [(row["job_id"], row["start"], row["end"]) for row in plan.after.rows] == [
        ("train", at(0), at(60)),
        ("urgent", at(60), at(120)),
        ("train", at(120), at(173)),
    ]
    jobs[0]["deadline"] -= timedelta(seconds=1)
    plan = schedule(jobs)
    assert (plan.after.peak, len(plan.after.rows)) == (8, 2)


def test_splitting_can_finish_sooner_than_any_whole_order():
    jobs = [job(name, 1, 60, interruptible=True) for name in "abc"]
    plan = schedule(jobs, gpus=2, time_limit_s=60)
    assert (checked_peak(jobs, plan.after.rows), plan.after.finish, plan.is_proven) == (2, at(90), True)


@pytest.mark.parametrize("seed", range(4))
def test_schedules_with_splits_are_valid_and_no_worse(seed):
    jobs = random_jobs(seed, 4, interruptible=True, checkpoint_minutes=1.5)
    whole = next(gpus for gpus in range(1, 17) if brute_finish(jobs, gpus))
    assert checked_peak(jobs, schedule(jobs, time_limit_s=2).after.rows) <= whole


def test_two_hundred_jobs_get_a_valid_schedule_when_time_runs_out():
    jobs = random_jobs(1, 200)
    plan = schedule(jobs, time_limit_s=0.3)
    assert checked_peak(jobs, plan.after.rows) == plan.after.peak < plan.before.peak
    assert "not proven" in plan.verdict


def test_parts_of_gpus_and_far_deadlines():
    jobs = [job("a", 0.1, 10, due=10), job("b", 0.2, 10, due=10), job("c", 0.3, 0.01, due=10**9)]
    assert schedule(jobs, gpus=0.3).after.finish == at(10, seconds=1)


def test_a_conflict_names_only_the_jobs_in_it():
    jobs = [job("first", 2, 60, due=90), job("second", 2, 60, due=90), job("bystander", 1, 30)]
    with pytest.raises(Refused, match=r"cannot all meet their deadlines on 3 GPUs: first, second\."):
        schedule(jobs, gpus=3)


@pytest.mark.parametrize(
    ("jobs", "gpus", "message"),
    [
        ([job("slow", 1, 58, due=60, startup_minutes=3), *FOUR], None, "deadline for slow,"),
        ([job("wide", 8, 10), *FOUR], 4, r"even alone: wide\."),
        ([], None, "no jobs"),
        (FOUR, 0, "above 0"),
        (FOUR, float("nan"), "above 0"),
    ],
)
def test_refusals(jobs, gpus, message):
    with pytest.raises(Refused, match=message):
        schedule(jobs, gpus)
