import json

from tests.support.build import at, costs, load, pod


def cache(name, cost, app=None, **other):
    own = {"name": name, "group_index": "0", "worker_index": "0" if app else "1"}
    labels = {f"leaderworkerset_sigs_k8s_io_{key}": value for key, value in own.items()} | ({"app": app} if app else {})
    return pod(f"{name}-0" if app else f"{name}-0-1", cost, gpus=0, labels=json.dumps(labels), **other)


def test_a_trainjobs_data_cache_belongs_to_it(home):
    job = pod("tune-node-0-0", 49, labels='{"team": "research", "jobset_sigs_k8s_io_jobset_name": "tune"}')
    that_day = [cache("tune-cache", 1, "tune-cache-head"), cache("tune-cache", 4)]
    later = {"window": at(days=1)}
    left_running = [cache("tune-cache", 2, "tune-cache-head", **later), cache("tune-cache", 6, **later)]
    load(home, allocations=[job, *that_day, *left_running, cache("kv-cache", 3)])
    assert costs(home, "workload", "service", "team") == {
        ("prod/ml/tune", "tune", "research"): 54,
        ("prod/ml/tune", "tune", "ml"): 8,  # no pod of that day names the team
        ("prod/ml/kv-cache", "kv-cache", "ml"): 3,
    }
