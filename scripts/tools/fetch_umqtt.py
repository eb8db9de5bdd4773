"""Unpack umqtt.simple for the sensor's tests. pip finds this archive but cannot install it."""

import ast
import hashlib
import html
import io
import os
import re
import ssl
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib import request
from urllib.parse import unquote, urljoin, urlsplit

RELEASE = "micropython-umqtt.simple-1.3.4"
SHA256 = "b6a2520239e3992c63a7de9370ee9b3d9d27819a90359c521f1c0f7ccab8d12f"
TIMEOUT = 60


def pip(*arguments: str) -> str:
    wide = {**os.environ, "COLUMNS": "1000"}
    return subprocess.check_output([sys.executable, "-m", "pip", *arguments], text=True, env=wide)


def pip_settings() -> dict[str, str]:
    """What `pip install` would use: the environment wins over its section, and that over global."""
    listed = pip("config", "list")
    settings = {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.*)$", listed, re.M)
    }
    if "index-url" not in settings:
        default = re.search(r"--index-url .*?(https?://[^\s)]+)", pip("install", "--help"))
        if not default:
            sys.exit("pip does not name its default index: set PIP_INDEX_URL")
        settings["index-url"] = default[1]
    return settings


def download(settings: dict[str, str]) -> bytes:
    index = urlsplit(settings["index-url"])
    address = index._replace(netloc=index.netloc.rpartition("@")[2]).geturl().rstrip("/")
    logins = request.HTTPPasswordMgrWithDefaultRealm()
    if index.username:
        login = unquote(index.username), unquote(index.password or "")
        logins.add_password(None, urljoin(address, "/"), *login)
    proxies = dict.fromkeys(("http", "https"), settings["proxy"]) if "proxy" in settings else None
    opener = request.build_opener(
        request.HTTPBasicAuthHandler(logins),
        request.HTTPSHandler(context=ssl.create_default_context(cafile=settings.get("cert"))),
        request.ProxyHandler(proxies),
    )
    with opener.open(f"{address}/micropython-umqtt-simple/", timeout=TIMEOUT) as page:
        link = re.search(rf'href="([^"]*{re.escape(RELEASE)}\.tar\.gz[^"]*)"', page.read().decode())
    if not link:
        sys.exit(f"pip's index does not list {RELEASE}")
    with opener.open(urljoin(page.url, html.unescape(link[1])), timeout=TIMEOUT) as archive:
        return bytes(archive.read())


def main(target: Path) -> None:
    try:
        archive = download(pip_settings())
    except OSError as error:
        sys.exit(f"cannot fetch {RELEASE} from pip's index: {error}")
    if hashlib.sha256(archive).hexdigest() != SHA256:
        sys.exit(f"{RELEASE} does not have the pinned SHA-256")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        source = files.extractfile(f"{RELEASE}/umqtt/simple.py")
        assert source
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
