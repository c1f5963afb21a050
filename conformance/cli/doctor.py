import typer

from conformance.cli._options import Backends, ConfigFile


def command(backends: Backends = None, config: ConfigFile = None) -> None:
    """List backends with their versions and devices, and say why one is missing and how to get it.

    Exits with 2 if one that is named, configured or installed cannot start.
    """
    from conformance.run.settings import resolve_settings
    from conformance.tools.doctor import examine_installation

    lines, healthy = examine_installation(resolve_settings(config, backends or ()), only_named=bool(backends))
    print("\n".join(lines))
    raise typer.Exit(0 if healthy else 2)
