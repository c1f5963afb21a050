import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument

from conformance.core.errors import UserError

_STARTER = Path(__file__).parents[1] / "starter"
_FILES = ("my_backend.py", "conformance.yaml", "known.yaml", "cases/my-cases.yaml")


def command(folder: Annotated[Path, Argument(help="Where to write it.")] = Path()) -> None:
    """Write a working plug-in, a config file and a case file to start from."""
    from conformance.core.results.folder import replacing

    if taken := [folder / name for name in _FILES if (folder / name).exists()]:
        raise UserError(*(f"{path} exists; nothing was written" for path in taken))
    for name in _FILES:
        with replacing(folder / name) as draft:
            shutil.copyfile(_STARTER / name, draft)
        print(f"Wrote {folder / name}")
    print(f"Next: conformance run{'' if folder == Path() else f' --config {folder / _FILES[1]}'}")
