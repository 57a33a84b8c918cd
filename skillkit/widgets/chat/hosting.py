"""The server of `skillkit app`: Voilà, cut down to one page.

Each visitor gets a kernel, which runs `page.py`. As it comes, Voilà also serves the pictures in
its folder without a token, and passes whatever a kernel prints or raises on to the browser.
"""

import asyncio
import json
import logging
import os
import secrets
import signal
import socket
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME
from tornado import httpserver, ioloop, web
from traitlets.config import Config
from voila.app import Voila  # type: ignore[import-untyped]
from voila.tornado.handler import TornadoVoilaHandler  # type: ignore[import-untyped]
from voila.tornado.kernel_websocket_handler import (  # type: ignore[import-untyped]
    VoilaKernelWebsocketHandler,
    read_header_from_binary_message,
)

from skillkit.views import html
from skillkit.views.language import tr

TEMPLATE = Path(__file__).with_name("template")
ROUTES = ("/api/kernels/", "/voila/api/shutdown/", "/voila/static/", "/voila/labextensions/")
EXTENSIONS = ["@voila-dashboards/widgets-manager8", "@jupyter-widgets/jupyterlab-manager"]
EXTENSIONS += ["anywidget"]
TO_KERNEL = ["comm_open", "comm_msg", "comm_close", "comm_info_request", "kernel_info_request"]
TO_BROWSER = {"comm_open", "comm_msg", "comm_close", "comm_info_reply", "kernel_info_reply"}
TO_BROWSER |= {"status"}
# Even if some markup got through, the browser would load nothing from any other site.
POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'"
)
MAX_MESSAGE_BYTES = 2**20
AWAY_SECONDS = 600  # how long a kernel waits for a visitor whose connection dropped
SPARE_SECONDS = 30  # how long stopping waits for a kernel that is still starting


class Page(TornadoVoilaHandler):  # type: ignore[misc]
    door = asyncio.Lock()  # visitors are counted one at a time

    async def get(self) -> None:
        if not self.current_user:
            return self.refuse(403, tr("This page needs its whole link, with the token."))
        async with self.door:
            if len(self.kernel_manager) > self.settings["most_visitors"]:  # one kernel is a spare
                return self.refuse(503, tr("Too many conversations are open. Try again later."))
            self.xsrf_token  # noqa: B018  (it sets the cookie with which a page ends its kernel)
            pieces = self.get_generator()
            self.write(await anext(pieces))
        async for piece in pieces:
            self.flush()
            self.write(piece)

    def refuse(self, status: int, why: str) -> None:
        self.set_status(status)
        self.finish('<meta name="viewport" content="width=device-width">' + html.tag("p", why))


class Channels(VoilaKernelWebsocketHandler):  # type: ignore[misc]
    def write_message(self, message: bytes | str, binary: bool = False) -> Any:
        if isinstance(message, bytes):
            header = read_header_from_binary_message(message) or {}
        else:
            header = json.loads(message)["header"]
        if header.get("msg_type") in TO_BROWSER:
            return super().write_message(message, binary)
        return None


class Host(Voila):  # type: ignore[misc]
    """`sockets` are bound already, so that the address is known before anything starts."""

    sockets: list[socket.socket]
    template_paths: list[str]

    def init_settings(self) -> Any:
        settings = super().init_settings()
        self.kernel_manager.allowed_message_types = TO_KERNEL
        return settings

    def init_handlers(self) -> list[Any]:
        routes = {route: rest for route, *rest in super().init_handlers()}
        kept = [
            (route, Channels) if route.endswith("/channels") else (route, *rest)
            for route, rest in routes.items()
            if route.startswith(ROUTES)
        ]
        _, options = routes["/(.*)"]
        return [*kept, ("/", Page, options), ("/.*", web.ErrorHandler, {"status_code": 404})]

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths = [str(TEMPLATE), *self.template_paths]

    def listen(self) -> None:
        self.app.add_transform(web.GZipContentEncoding)
        server = httpserver.HTTPServer(self.app, max_body_size=MAX_MESSAGE_BYTES)
        server.add_sockets(self.sockets)
        self.ioloop = ioloop.IOLoop.current()
        # A KeyboardInterrupt would land inside whichever task is running. A second Ctrl-C is one.
        before = signal.signal(signal.SIGINT, self._handle_signal_stop)
        try:
            self.ioloop.start()
        finally:
            signal.signal(signal.SIGINT, before)
            server.stop()
            try:
                self.ioloop.run_sync(self.let_the_spare_start)
            finally:
                self.stop()

    async def let_the_spare_start(self) -> None:
        """A kernel that is told to end while it starts dies with a traceback on the terminal."""
        for pool in self.kernel_manager._pools.values():
            for spare in await asyncio.gather(*pool, return_exceptions=True):
                if isinstance(spare, dict):
                    await asyncio.wait([spare["task"]], timeout=SPARE_SECONDS)


def serve(
    code: str,
    folder: Path,
    sockets: list[socket.socket],
    token: str,
    page: dict[str, str],
    most_visitors: int,
) -> None:
    """Run `code` for each visitor, and show the widget that it gives. `folder` is for scratch."""
    kernel = {"name": NATIVE_KERNEL_NAME, "display_name": "Python", "language": "python"}
    cells = [nbformat.v4.new_code_cell(code)]  # type: ignore[no-untyped-call]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})  # type: ignore[no-untyped-call]
    (folder / "page.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    # The user's own settings for Jupyter could choose another Python, or loosen what is set here.
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        os.environ[name] = str(folder)
    words = page | {
        "opening": tr("Opening…"),
        "ended": tr("The connection to this conversation is lost."),
        "again": tr("Start a new one"),
    }
    config = Config()
    config.KernelSpecManager.kernel_dirs = []
    config.VoilaConfiguration = Config(
        preheat_kernel=True,
        default_pool_size=1,
        extension_allowlist=EXTENSIONS,
        allow_template_override="NO",
        allow_theme_override="NO",
        resources={"words": words},
    )
    config.MappingKernelManager = Config(
        cull_idle_timeout=AWAY_SECONDS, cull_interval=min(AWAY_SECONDS, 30), cull_busy=True
    )
    config.VoilaKernelManager.fill_delay = 0
    config.VoilaExecutor.startup_timeout = 300  # a whole room may arrive at once
    config.KernelManager.shutdown_wait_time = 30  # so that a write that is running can finish
    config.KernelManager.transport_encryption = "auto"  # or other users here could listen in
    logging.getLogger("tornado").setLevel(logging.ERROR)  # a stale tab would fill the terminal
    asyncio.set_event_loop(asyncio.new_event_loop())
    error_pages = jinja2.Environment(loader=jinja2.FunctionLoader(lambda _: "{{ status_code }}"))
    host = Host(
        config=config,
        notebook_path=str(folder / "page.ipynb"),
        root_dir=str(folder),
        connection_dir_root=str(folder),
        config_file_paths=[],
        log_level="ERROR",
        token=token,
        cookie_secret=secrets.token_bytes(32),
        tornado_settings={
            "headers": {"Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin"},
            "websocket_max_message_size": MAX_MESSAGE_BYTES,
            "log_function": lambda request: None,  # an address has the token in it
            "jinja2_env": error_pages,
            "voila_jinja2_env": error_pages,
            "most_visitors": most_visitors,
        },
    )
    host.sockets = sockets
    host.initialize([])
    host.start()
