"""Whether a command may write its result to the file that the user named."""

from pathlib import Path

from ascon_host.errors import CommandError


def check_replaceable(path: Path, *, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not an ordinary file: name a file")
    if path.exists() and not force:
        raise CommandError(f"{path} exists: name another file, or replace it with --force")
