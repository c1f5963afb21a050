"""Describes the machine and the backends for a results file's header."""

import os
import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from conformance.core.results.records import BackendInfo
from conformance.run.backend import Backend

_CPU_INFO = Path("/proc/cpuinfo")
_VECTOR_FLAGS = ("sse4_2", "avx", "avx2", "fma", "avx512f", "avx512_bf16", "amx_tile", "asimd", "sve")


def machine() -> dict[str, Any]:
    lines = _CPU_INFO.read_text().partition("\n\n")[0].splitlines() if _CPU_INFO.exists() else []
    cpu = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    flags = cpu.get("flags", cpu.get("Features", "")).split()
    return {
        "cpu": cpu.get("model name") or platform.machine(),
        "vector": [flag for flag in _VECTOR_FLAGS if flag in flags],
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
    }


def libraries() -> dict[str, str]:
    return {
        "conformance": version("vision-op-conformance"),
        "python": platform.python_version(),
        "numpy": version("numpy"),
    }


def backend_info(backend: Backend) -> BackendInfo:
    info = BackendInfo(
        argument=backend.target.argument(),
        version=backend.version,
        device="; ".join(
            str(part) for part in (backend.about.get("device"), *backend.adapter.tools()) if part
        ),
    )
    if backend.declares_precision:
        info["precision"] = asdict(backend.precision)
    return info
