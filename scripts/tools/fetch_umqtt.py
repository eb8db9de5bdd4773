"""Unpack umqtt.simple for the sensor's tests. pip finds this archive but cannot install it."""

import hashlib
import html
import io
import re
import sys
import tarfile
from pathlib import Path
from urllib.parse import urljoin

from pip._internal.commands.download import DownloadCommand

RELEASE = "micropython-umqtt.simple-1.3.4"
SHA256 = "b6a2520239e3992c63a7de9370ee9b3d9d27819a90359c521f1c0f7ccab8d12f"


def download() -> bytes:
    """Through pip's own session, which has the user's index, proxy and certificates."""
    pip = DownloadCommand("download", "")
    options, _ = pip.parse_args([])
    with pip.main_context():
        session = pip.get_default_session(options)
        page = session.get(f"{options.index_url.rstrip('/')}/micropython-umqtt-simple/")
        link = re.search(rf'href="([^"]*{re.escape(RELEASE)}\.tar\.gz[^"]*)"', page.text)
        if not link:
            sys.exit(f"pip's index does not list {RELEASE} (HTTP status {page.status_code})")
        return bytes(session.get(urljoin(page.url, html.unescape(link[1]))).content)


def main(target: Path) -> None:
    archive = download()
    if hashlib.sha256(archive).hexdigest() != SHA256:
        sys.exit(f"{RELEASE} does not have the pinned SHA-256")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        source = files.extractfile(f"{RELEASE}/umqtt/simple.py")
        assert source
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
