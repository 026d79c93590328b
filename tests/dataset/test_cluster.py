import random

import pytest

from tashif.errors import InputError, MissingDependencyError
from tashif.workers import WorkerSettings, cluster, open_workers

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def on_dask(tasks):
    """A real scheduler on loopback, whose one worker has two threads."""
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp://",
        processes=False,
        n_workers=1,
        threads_per_worker=2,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as local:
        yield WorkerSettings(scheduler=local.scheduler_address)
    cluster._processes.close()
    cluster._processes = type(cluster._processes)()  # the next cluster shares this process


def test_threads_of_one_worker_share_no_global_generator(on_dask, tasks):
    with open_workers(on_dask) as workers:
        drawn = {o.task: o.result for o in workers.map(tasks.use_global_generator, range(8))}
    assert drawn == {seed: random.Random(seed).random() for seed in range(8)}


def test_a_crash_on_a_worker_is_retried(on_dask, tasks, tmp_path):
    with open_workers(on_dask) as workers:
        (outcome,) = workers.map(tasks.act, [("die", 1, tmp_path / "tally")])
    assert outcome.result == "done"


@pytest.mark.parametrize("name", ["numpy", "fonts", "model eng"])
def test_a_worker_that_differs_is_refused(on_dask, tasks, name):
    with open_workers(on_dask, ["eng"]) as workers:
        assert name in workers._versions
        workers._versions[name] = "other"
        with pytest.raises(MissingDependencyError, match=f"tcp://.*{name} .* against other"):
            workers.check_workers()
        with pytest.raises(MissingDependencyError, match=name):  # as for one that joins later
            list(workers.map(abs, [1]))


def test_jobs_and_a_scheduler_exclude_each_other(on_dask):
    with (
        pytest.raises(InputError, match="--jobs"),
        open_workers(WorkerSettings(2, on_dask.scheduler)),
    ):
        pass
