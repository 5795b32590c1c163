from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from cutline.metrics import cached_property


def test_two_instances_work_out_an_attribute_at_once():
    both_inside = Barrier(2, timeout=30)

    class Work:
        @cached_property
        def place(self):
            return both_inside.wait()

    works = [Work(), Work()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda work: work.place, works))
    assert sorted(places) == [0, 1] and [work.place for work in works] == places
