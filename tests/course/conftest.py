import sys

import pytest

from tests.course.kernels import forking


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """One JupyterLab and one browser for all the tests marked `browser`."""
    from tests.course.jupyterlab import running

    with running(tmp_path_factory.mktemp("jupyter")) as lab:
        yield lab


@pytest.fixture(scope="package")
def fork_kernel():
    with forking() as launch:
        yield launch


@pytest.fixture
def quick_kernels(request, monkeypatch):
    """Spare each kernel of this test some seconds of imports. Forking is safe only on Linux."""
    if sys.platform == "linux":
        launch = request.getfixturevalue("fork_kernel")
        monkeypatch.setattr("jupyter_client.provisioning.local_provisioner.launch_kernel", launch)
