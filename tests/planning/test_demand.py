from tests.support.build import at, configure, load, pod, request


def test_sampled_records_do_not_hide_the_peak(goodspend, home):
    configure(home, '[models]\nllama = "llm"\n[services.llm]\nttft_ms = 500')
    counter = {"pod": "llm-0", "name": "vllm:request_success_total"}
    load(
        home,
        allocations=[pod(f"llm-{number}") for number in range(4)],
        requests=[request(at(5), at(6))],
        metrics=[counter | {"time": at(minute), "value": 60.0 * minute} for minute in range(61)],
        loadtests=[{"model": "llama", "request_rate": 2.0, "throughput": 2.0, "ttft_ms": 100.0}],
    )
    [row] = goodspend.json("plan", "capacity")
    assert (row["workload"], row["peak_rate"], row["peak_is_by_minute"]) == ("prod/ml/llm", 1, False)
    assert (row["replicas"], row["monthly_saving"], row["persistent_queues"]) == (4, None, None)
