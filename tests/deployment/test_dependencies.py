import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[2]


def imported_packages():
    for folder in "linkcrawl", "analysis", "pipelines":
        for path in (CHECKOUT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module


def test_all_that_is_imported_is_declared_with_a_lowest_version():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = (group for name, group in project["optional-dependencies"].items() if name != "dev")
    requirements = [
        Requirement(each) for group in (project["dependencies"], *extras) for each in group
    ]
    declared = {canonicalize_name(r.name) for r in requirements if re.search("[>=]=", str(r))}
    packages = {name.partition(".")[0] for name in imported_packages()}
    homes = packages_distributions()
    undeclared = [
        package
        for package in sorted(
            packages - sys.stdlib_module_names - {"linkcrawl", "compression"}
        )  # of Python 3.14
        if not declared & set(map(canonicalize_name, homes.get(package, ())))
    ]
    assert undeclared == []
