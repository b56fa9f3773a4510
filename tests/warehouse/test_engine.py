from models.operations.writer import open_writer

SUMS_AFTER_AN_EMPTY_JOIN = """
    create temp table numbers as select range as key, 60 as amount from range(3);
    select key from numbers left join (select key from numbers where key > 100) using (key)
    group by key having sum(amount) * 9 > 0
"""


def test_a_sum_is_not_taken_for_zero_after_a_join_that_finds_nothing(home):
    with open_writer(home) as writer:
        writer.publish()
        assert len(writer.con.execute(SUMS_AFTER_AN_EMPTY_JOIN).fetchall()) == 3
        assert len(writer.snapshot().select(SUMS_AFTER_AN_EMPTY_JOIN)) == 3
