"""Lists the Python names that programs may depend on, with each function's arguments in their places."""

import inspect
from importlib import import_module

from django.db.models import Model

MODULES = (
    "memory.models",
    "memory.retain.pipeline",
    "recall.pipeline",
    "recall.request",
    "consolidation.pipeline",
    *(f"backstory.{name}" for name in ("settings", "urls", "asgi", "cli")),
)
CLASSES = ("memory.retain.staging.Item", "memory.scope.Scope")


def python_names():
    for module in map(import_module, MODULES):
        source = inspect.getsource(module)
        for name, value in vars(module).items():
            is_own = any(f"\n{start}" in source for start in (f"{name} =", f"{name}:", f'    "{name}",'))
            if not name.startswith("_") and (is_own or getattr(value, "__module__", "") == module.__name__):
                yield from described(f"{module.__name__}.{name}", value)
    for path in CLASSES:
        module, _, name = path.rpartition(".")
        yield from described(path, getattr(import_module(module), name))


def described(path, value):
    yield path
    if inspect.isfunction(value):
        yield from arguments(path, value)
    elif inspect.isclass(value):
        if hasattr(value, "__dataclass_fields__"):
            yield from arguments(path, value)
        members = {name for name in vars(value) if not name.startswith("_")}
        if issubclass(value, Model):  # less the many that Django makes from these
            members = {name for name in members if not name.startswith("get_") and name[0].islower()}
            members |= value._meta.managers_map.keys()  # which it may inherit
        yield from (f"{path}.{name}" for name in members)


def arguments(path, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"{path} {parameter.name}" + ("" if parameter.kind == parameter.KEYWORD_ONLY else f" {place}")
