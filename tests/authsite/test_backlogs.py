import os

from authsite.backlogs import UNEVEN, Backlogs


def test_a_worker_is_uneven_only_while_another_has_far_less_to_do():
    backlogs = Backlogs(2)
    busy = backlogs.join([])
    other = backlogs.join([busy])
    busy.report(UNEVEN + 5)
    assert busy.is_uneven() and not other.is_uneven()

    if (child := os.fork()) == 0:
        other.report(6)
        os._exit(0)
    os.waitpid(child, 0)
    assert not busy.is_uneven()


def test_a_replacement_starts_empty_in_the_place_of_the_dead_worker():
    backlogs = Backlogs(2)
    dead = backlogs.join([])
    survivor = backlogs.join([dead])
    for worker in (dead, survivor):
        worker.report(20)

    assert backlogs.join([survivor]).place == dead.place
    assert survivor.is_uneven()


def test_a_lone_worker_keeps_its_connections():
    alone = Backlogs(1).join([])
    alone.report(50)
    assert not alone.is_uneven()
