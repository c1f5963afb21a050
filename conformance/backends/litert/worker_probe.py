"""Says which LiteRT is installed."""

from importlib.metadata import version

about = {"version": version("ai-edge-litert"), "device": "CPU"}
