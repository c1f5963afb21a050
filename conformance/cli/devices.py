import typer


def command() -> None:
    """List the OpenCL devices, try a kernel on each, and mark the one that the opencl backend takes.

    Choose another with --backend opencl,device=NAME-OR-INDEX or the variable CONFORMANCE_DEVICE.
    """
    from conformance import kernels
    from conformance.core.errors import UserError
    from conformance.core.results.wording import printable

    chosen, problem = None, ""
    try:
        chosen = kernels.open_device().handle
    except kernels.DeviceError as error:
        problem = str(error)
    for listed in kernels.list_devices():
        try:
            device = listed.open()
            state = f"{device.cores} compute units, {'with' if device.doubles else 'no'} float64"
        except kernels.DeviceError as error:
            state = f"BROKEN: {error.__cause__}".splitlines()[0]
        mark = "*" if listed.handle == chosen else " "
        typer.echo(printable(f"{mark} {listed.index}  {listed.name} ({listed.kind}, {state})"))
    if problem:
        raise UserError(printable(problem))
