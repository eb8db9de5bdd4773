"""Writing an export without harming what is already there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ascon_host.errors import CommandError
from ascon_host.output_file import check_replaceable


@contextmanager
def new_file(path: Path, database: Path, *, force: bool) -> Iterator[TextIO]:
    """A file that only its owner can read, and that appears whole or not at all."""
    target = path.resolve()
    if str(target) in (f"{database.resolve()}{end}" for end in ("", "-wal", "-shm", "-lock")):
        raise CommandError(f"{path} is the database itself: name another file")
    check_replaceable(path, force=force)
    try:
        descriptor, draft = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        try:
            with open(descriptor, "w", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from error
