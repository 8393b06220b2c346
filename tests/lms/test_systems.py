import pytest

from coursepack.lms.origin import Origin
from coursepack.lms.systems import keeps_their_id


@pytest.mark.parametrize(
    ("system", "key", "afresh"),
    [
        ("moodle", "12", True),
        ("canvas", "anon_aB3xZ", True),
        ("canvas", "12", False),
        ("blackboard", "anon_aB3xZ", False),
        ("folder", "anon_aB3xZ", False),
        ("unheard of", "12", False),
    ],
)
def test_who_is_numbered_afresh_for_each_assignment(system, key, afresh):
    assert keeps_their_id([Origin(system, key, "", False)], []) is not afresh
