"""Renders a project's Jinja with its macros, dbt's and its packages'. Each is compiled when it is called."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, NoReturn

from jinja2 import Environment, Template
from jinja2.runtime import Context
from jinja2.utils import missing

COMMENT_OR_MACRO = re.compile(r"\{#.*?#\}|\{%-?\s*macro\s+(\w+).*?\{%-?\s*endmacro\s*-?%\}", re.DOTALL)
DBT_FOLDERS = ["dbt.include.global_project", "dbt.include.duckdb"]


class Returned(Exception):
    """What dbt's `return` raises."""


class Names(Context):
    def resolve_or_missing(self, key: str) -> Any:
        found = super().resolve_or_missing(key)
        return self.parent["_names"].get(key, missing) if found is missing else found


JINJA = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
JINJA.context_class = Names
JINJA.filters |= dict.fromkeys(["as_text", "as_bool", "as_native", "as_number"], lambda value: value)


class Templates:
    def __init__(self, folder: Path, given: Mapping[str, Any]) -> None:
        """`given` is what dbt gives a model. It goes before a macro of the same name."""
        of_dbt = [Path(spec.origin).parent for name in DBT_FOLDERS if (spec := find_spec(name)) and spec.origin]
        self.packages = {package.name: self._macros([package]) for package in folder.glob("dbt_packages/*")}
        self.packages |= {"dbt": self._macros(of_dbt), "firstparty": self._macros([folder])}
        by_package = {name: SimpleNamespace(**macros) for name, macros in self.packages.items()}
        of_packages = [macros for name, macros in self.packages.items() if name not in ("dbt", "firstparty")]
        self.names = ChainMap[str, Any](
            given,  # type: ignore[arg-type]
            {"return": _return} | by_package,
            self.packages["firstparty"],
            self.packages["dbt"],
            *of_packages,
        )
        self.template = cache(self._template)

    def render(self, text: str, **variables: Any) -> str:
        return self.template(text).render(variables)

    def dispatch(self, macro_name: str, macro_namespace: str | None = None) -> Any:
        places = self.names, self.packages.get(macro_namespace or "", {})
        names = f"duckdb__{macro_name}", f"default__{macro_name}"
        return next(
            (place[name] for place in places for name in names if name in place), JINJA.undefined(name=names[0])
        )

    def _macros(self, folders: list[Path]) -> dict[str, Callable[..., Any]]:
        texts = [path.read_text("utf-8") for folder in folders for path in sorted(folder.glob("macros/**/*.sql"))]
        return {name: partial(self._call, macro) for text in texts for name, macro in _macros_in(text)}

    def _call(self, text: str, /, *arguments: Any, **named: Any) -> Any:
        try:
            return self.template(text).module.main(*arguments, **named)  # type: ignore[attr-defined]
        except Returned as returned:
            return returned.args[0]

    def _template(self, text: str) -> Template:
        return Template.from_code(JINJA, _compiled(text), {**JINJA.globals, "_names": self.names})


@cache
def _macros_in(text: str) -> list[tuple[str, str]]:
    return [(found[1], found[0]) for found in COMMENT_OR_MACRO.finditer(text) if found[1]]


@cache
def _compiled(text: str) -> CodeType:
    """A macro gets the name `main`. Under its own, it would call itself past what catches its `return`."""
    return JINJA.compile(re.sub(r"\A(\{%-?\s*macro\s+)\w+", r"\1main", text))


def _return(value: Any) -> NoReturn:
    raise Returned(value)
