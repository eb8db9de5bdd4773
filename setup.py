"""What pyproject.toml cannot say: the extension module, and where the packages are."""

import re
import sys
from pathlib import Path

from setuptools import Extension, find_packages, setup

C_FOLDERS = ("native/cpython", "native/ascon/core", "native/ascon/backend")


def c_files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for folder in C_FOLDERS for path in Path(folder).glob(pattern))


def version() -> str:
    config = Path("native/ascon/core/config.h").read_text(encoding="utf-8")
    return str(re.findall(r'#define ASCON_VERSION "(.+)"', config)[0])


setup(
    version=version(),
    packages=[*find_packages("modules"), "ascon-stubs", "ascon_host.scripts"],
    package_dir={"": "modules", "ascon_host.scripts": "scripts"},
    package_data={"": ["py.typed", "*.pyi"], "ascon_host": ["natmod/*/*.mpy", "natmod/*/*.json"]},
    include_package_data=False,
    ext_modules=[
        Extension(
            "ascon",
            sources=c_files("*.c"),
            depends=c_files("*.h"),
            extra_compile_args=[] if sys.platform == "win32" else ["-O3", "-fvisibility=hidden"],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
