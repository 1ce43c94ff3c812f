import re
from importlib.metadata import distributions
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
# As docs/running.md claims. A package can refuse a single patch release, so each is tried.
PYTHONS = [f"3.{minor}.{patch}" for minor in range(11, 15) for patch in range(30)]
PYTHONS.remove("3.14.1")


def test_pinned_packages_accept_every_claimed_python():
    names = re.findall(r"(?m)^([\w.-]+)==[^;\n]+$", (ROOT / "constraints.txt").read_text())
    pinned = {canonicalize_name(name) for name in names}
    installed = [package for package in distributions() if canonicalize_name(package.name) in pinned]
    assert installed

    refusals = {}
    for package in installed:
        accepted = SpecifierSet(package.metadata.get("Requires-Python", ""))
        if not all(python in accepted for python in PYTHONS):
            refusals[f"{package.name} {package.version}"] = str(accepted)
    assert refusals == {}
