"""Compile a crawl's busiest modules with mypyc, where a wheel is built and a C compiler works.

Anywhere else the same source runs as Python: in an editable install, in a Scrapyd egg, and with
LINKCRAWL_COMPILE=0. This file is also the build backend, so that only a wheel needs mypy.
"""

import os
import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.build_meta import *  # noqa: F403
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

_EXTRACT = (
    "actions anchors blocks captions cards extractor layout limits repeats targets text walker"
)
_COMPILED = [*(f"extract/{name}" for name in _EXTRACT.split()), "pipelines/store/serialisation"]
_WANTED = os.environ.get("LINKCRAWL_COMPILE") != "0"
_NOT_COMPILED = "linkcrawl did not compile, and will run as plain Python."


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    """The mypyc that the tests have passed with, and the parser for its types."""
    return ["mypy>=2.5,<2.6", "selectolax>=1.0.2"] if _WANTED else []


class BuildIfPossible(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(error, _NOT_COMPILED, sep="\n", file=sys.stderr)
            for output in self.get_outputs():  # They work only all together.
                Path(output).unlink(missing_ok=True)


def _extensions() -> list[Extension]:
    # mypy needs the folders as they are installed, and an sdist has no links.
    package = Path("build/typed/linkcrawl")
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree("linkcrawl/extract", package / "extract")
    shutil.copytree("pipelines", package / "pipelines")
    for folder in package, package / "pipelines/store":  # mypy need not follow their imports.
        (folder / "__init__.py").write_text("")
    options = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    arguments = [*options, *(f"{package}/{name}.py" for name in _COMPILED)]
    try:
        from mypyc.build import mypycify

        return mypycify(arguments, opt_level="2", debug_level="0", group_name="linkcrawl")
    except (ImportError, SystemExit):  # mypyc has said why.
        print(_NOT_COMPILED, file=sys.stderr)
        return []


if __name__ == "__main__":
    # Modules that an earlier build left would hide their newer source.
    for stale in Path("build").glob("lib*"):
        shutil.rmtree(stale)
    extensions = _extensions() if _WANTED and "bdist_wheel" in sys.argv else []
    setup(ext_modules=extensions, cmdclass={"build_ext": BuildIfPossible})
