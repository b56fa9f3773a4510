from models.operations.writer import open_writer

SUMS_AFTER_AN_EMPTY_JOIN = """
    create temp table numbers as select range as key, 60::bigint as amount from range(3);
    create temp table others as select range as key, 2 as other from range(3);
    with sums as (
        select key, sum(amount) as total from numbers left join (from others where key > 100) using (key) group by key
    )
    from sums where coalesce(total, 0) * 9 > 0
"""


def test_a_sum_is_not_taken_for_zero_after_a_join_that_finds_nothing(home):
    with open_writer(home) as writer:
        writer.publish()
        assert len(writer.con.execute(SUMS_AFTER_AN_EMPTY_JOIN).fetchall()) == 3
        assert len(writer.snapshot().select(SUMS_AFTER_AN_EMPTY_JOIN)) == 3
