"""Registers torch's own `lazy` device, which has some kernels and falls back to the CPU for the rest."""

import torch._lazy.ts_backend

torch._lazy.ts_backend.init()
