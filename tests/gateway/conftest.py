import pytest

from ascon_host.cli import main
from gateway_rig import Node


@pytest.fixture
def db(tmp_path):
    return tmp_path / "gateway.db"


@pytest.fixture
def node(db):
    return Node(db)


@pytest.fixture
def command(capsys, db):
    """Run `ascon` here, on this test's database. Gives stdout, or stderr if `status` is not 0."""

    def run(*arguments, status=0, db=db):
        try:
            actual = main([*map(str, arguments), "--db", str(db)])
        except SystemExit as exit:
            actual = exit.code
        output, errors = capsys.readouterr()
        assert actual == status, errors
        assert status == 0 or len(errors.splitlines()) == 1
        return errors if status else output

    return run
