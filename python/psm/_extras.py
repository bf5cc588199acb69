"""The packages that are only installed on request."""

import importlib


def require(extra: str, user: str, *modules: str) -> None:
    """Says how to install `extra`, unless its modules can be imported."""
    for module in modules or [extra]:
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            advice = f'{user} needs {module}; install it with: pip install "psm-lang[{extra}]"'
            raise ModuleNotFoundError(advice, name=error.name) from error
