from conformance.backends.adapter import worker_source

FILE = '''\
"""What the file is for."""

from typing import TYPE_CHECKING, Any

import chip

if TYPE_CHECKING:
    from conformance import Unsupported


# A comment.
def require(value: Any) -> None:
    """A function's docstring."""
    raise Unsupported(chip.reason(value))
'''
QUOTED = '''\
from typing import Any

import chip


# A comment.
def require(value: Any) -> None:
    """A function's docstring."""
    raise Unsupported(chip.reason(value))
'''


def test_only_what_serves_the_type_checker_and_the_files_reader_is_left_out(tmp_path, monkeypatch):
    package = tmp_path / "quoted_adapter"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "worker_prelude.py").write_text(FILE)
    monkeypatch.syspath_prepend(tmp_path)
    assert worker_source("quoted_adapter", "worker_prelude.py") == QUOTED
