"""Settings for `pytest --nbval`, so that it needs no other option in this folder."""

from pathlib import Path

NBVAL_DEFAULT_TIMEOUT = 2000


def pytest_configure(config):
    options = config.option
    if not hasattr(options, "nbval"):
        return
    options.nbval_current_env = not options.nbval_kernel_name
    options.nbval_sanitize_with = options.nbval_sanitize_with or str(
        Path(__file__).with_name("sanitize.cfg")
    )
    if options.nbval_cell_timeout == NBVAL_DEFAULT_TIMEOUT:
        options.nbval_cell_timeout = 120
