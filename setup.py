"""Installs the other top-level folders inside `conformance`: as top-level names they would clash."""

from setuptools import find_namespace_packages, setup

FOLDERS = {
    "conformance": "conformance",
    "conformance.benchmarks": "benchmarks",
    "conformance.cases": "cases",
    "conformance.kernels": "kernels",
    "conformance.reference": "reference",
}

setup(
    package_dir=FOLDERS,
    packages=[
        *FOLDERS,
        *(
            f"{package}.{child}"
            for package, folder in FOLDERS.items()
            for child in find_namespace_packages(folder, exclude=["*__pycache__"])
        ),
    ],
    package_data={"": ["*.*"]},
)
