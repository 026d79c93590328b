import itertools

import pytest

from tashif.errors import MissingDependencyError
from tashif.workers import IN_PROCESS, WorkerSettings, open_workers

POOL = WorkerSettings(jobs=2)


def results(settings, function, tasks, **options):
    with open_workers(settings) as workers:
        outcomes = sorted(workers.map(function, tasks, **options), key=lambda o: o.index)
    return [outcome.result for outcome in outcomes]


@pytest.mark.parametrize("settings", [IN_PROCESS, POOL])
def test_errors_are_retried_once_unless_the_task_is_at_fault(tasks, tmp_path, settings):
    plan = [("engine", 1), ("engine", 9), ("bug", 9), ("input", 9)]
    given = [(how, times, tmp_path / f"{how}{times}") for how, times in plan]
    recovered, engine, bug, bad_input = results(settings, tasks.act, given)
    assert [len(tally.read_text()) for *_, tally in given] == [2, 2, 2, 1]
    assert recovered == "done"
    assert (engine.lasting, bug.lasting, bad_input.lasting) == (False, False, True)
    assert bug.reason.startswith("ValueError: bug (worker_tasks.py:")


def test_a_crash_costs_only_its_own_task(tasks, tmp_path):
    given = [("die", times, tmp_path / str(times)) for times in (9, 1, 0)]
    lost, *others = results(POOL, tasks.act, given)
    assert "SIGKILL" in lost.reason
    assert others == ["done", "done"]


def test_a_hang_in_c_code_is_killed_at_the_deadline(tasks, tmp_path):
    with open_workers(WorkerSettings(jobs=1)) as workers:
        (hung,) = workers.map(tasks.act, [("hang", 9, tmp_path / "hung")], deadline=1)
        (after,) = workers.map(tasks.act, [("hang", 0, tmp_path / "after")])
    assert "no result after 1 s" in hung.result.reason
    assert after.result == "done"


@pytest.mark.parametrize("settings", [IN_PROCESS, POOL])
def test_a_missing_dependency_stops_the_run(tasks, tmp_path, settings):
    with pytest.raises(MissingDependencyError):
        results(settings, tasks.act, [("missing", 9, tmp_path / "tally")])


def test_what_a_long_task_leaves_behind_is_freed_before_the_next(tasks):
    assert results(WorkerSettings(jobs=1), tasks.litter, [1.01, 0]) == [0, 0]


def test_only_a_few_tasks_are_taken_ahead():
    endless = itertools.count()
    with open_workers(POOL) as workers:
        assert len(list(itertools.islice(workers.map(abs, endless), 20))) == 20
    assert next(endless) <= 24
