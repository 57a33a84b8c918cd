"""Read settings from the environment and from the nearest .env file, changing neither."""

import io
import ipaddress
import os
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values

from skillkit.errors import DefinitionError
from skillkit.redact import add_secret, is_secret_name

MODEL_SETTING = re.compile(r"SKILLKIT_[A-Z_]+|[A-Z_]{1,40}_API_KEY")
# A line that is meant to set one of those, whether or not it is written correctly.
MEANT = re.compile(rf"^[^#=\n]{{0,20}}?\b({MODEL_SETTING.pattern})\b", re.M)
PROXY_KINDS = ("http", "https", "all", "no")  # as in HTTPS_PROXY and NO_PROXY


def setting(name: str) -> str:
    """A variable from the environment, or else from .env, or else ""."""
    return os.environ.get(name, "").strip() or read_env_file().get(name, "")


def find_env_file() -> Path | None:
    here = Path.cwd()
    files = (folder / ".env" for folder in (here, *here.parents))
    return next((file for file in files if file.is_file()), None)


def read_env_file() -> dict[str, str]:
    """The file is read each time, so an edit counts without restarting the kernel."""
    if not (path := find_env_file()):
        return {}
    try:
        # Only values have to be UTF-8: a comment in another encoding does no harm.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DefinitionError(f"Can't read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise DefinitionError(f"{path} is not UTF-8 (it may be UTF-16). Save it as UTF-8.")
    values = _parse(text) if "${" in text else _parse_once(text)  # ${NAME} may change its value
    for name in MEANT.findall(text):
        if values.get(name) is None:
            raise DefinitionError(f"In {path}, write the line of {name} as NAME=value.")
    found = {name: value.strip() for name, value in values.items() if value and value.strip()}
    for name in filter(is_secret_name, found):
        add_secret(found[name])
    return found


def _parse(text: str) -> dict[str, str | None]:
    return dotenv_values(stream=io.StringIO(text))


_parse_once = lru_cache(maxsize=1)(_parse)  # so that a line which can't be read is reported once


def origin_of(url: str) -> str:
    """The scheme and the host, without a password."""
    return re.sub(r"^([^/]*//)(?:[^/?#]*@)?([^/?#]*).*", r"\1\2", url, flags=re.DOTALL)


def is_loopback(url: str) -> bool:
    """Whether the URL points to this machine."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def proxy_for(url: str) -> str | None:
    """The proxy that the system or .env names for this URL. This machine never needs one."""
    if is_loopback(url):
        return None
    import urllib.request  # it is slow to import

    parts = urlsplit(url)
    saved = {name.lower(): value for name, value in read_env_file().items()}
    proxies = {key: saved[f"{key}_proxy"] for key in PROXY_KINDS if f"{key}_proxy" in saved}
    proxies |= urllib.request.getproxies()
    excluded = urllib.request.proxy_bypass_environment(parts.netloc, proxies)  # type: ignore[attr-defined]
    if excluded or urllib.request.proxy_bypass(parts.netloc):
        return None
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
