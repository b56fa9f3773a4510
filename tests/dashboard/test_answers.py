from concurrent.futures import ThreadPoolExecutor

import pytest

from models.published.answers import Answers


def test_an_answer_is_worked_out_once_and_each_caller_gets_a_copy():
    answers, calls = Answers(), []

    def work_out():
        calls.append(1)
        return [{"cost": 1}]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: answers.to("question", work_out), range(8))
    first[0]["cost"] = 2
    assert others == [[{"cost": 1}]] * 7
    assert len(calls) == 1


def test_a_failure_is_not_kept():
    answers = Answers()
    with pytest.raises(ZeroDivisionError):
        answers.to("question", lambda: 1 / 0)
    assert answers.to("question", lambda: 1) == 1
