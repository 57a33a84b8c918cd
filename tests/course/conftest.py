import pytest


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    """One JupyterLab and one browser for all the tests marked `browser`."""
    from tests.course.jupyterlab import running

    with running(tmp_path_factory.mktemp("jupyter")) as lab:
        yield lab
