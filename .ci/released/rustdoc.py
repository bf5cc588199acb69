"""Reads rustdoc's JSON, and spells its types as a client of the crates would."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

Json = Any


def variant(tagged: Json) -> tuple[str, Json]:
    """The name and the content of a Rust enum's value, as serde writes it."""
    return (tagged, None) if isinstance(tagged, str) else next(iter(tagged.items()))


def angled(parts: Iterable[str]) -> str:
    return f"<{listed}>" if (listed := ", ".join(parts)) else ""


def tupled(parts: Iterable[str]) -> str:
    listed = list(parts)
    return f"({', '.join(listed)}{',' * (len(listed) == 1)})"


@dataclass
class Crate:
    doc: Json

    def item(self, number: int) -> Json:
        return self.doc["index"][str(number)]

    def origin(self, number: int) -> tuple[str, ...]:
        """An item's kind and the path of its definition, which are the same in every crate's JSON."""
        summary = self.doc["paths"][str(number)]
        return (summary["kind"], *summary["path"])


@dataclass
class Api:
    crates: dict[str, Crate]
    public_paths: dict[tuple[str, ...], str] = field(default_factory=dict)
    foreign_crates: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.definitions = {
            crate.origin(item["id"]): (crate, item)
            for crate in self.crates.values()
            for number, item in crate.doc["index"].items()
            if number in crate.doc["paths"]
        }
        for name in self.crates:
            for path, crate, item in self.exports(name):
                origin = crate.origin(item["id"])
                if origin not in self.public_paths or origin[1] == name:
                    self.public_paths[origin] = path

    def exports(self, name: str) -> Iterator[tuple[str, Crate, Json]]:
        """Each public path of a crate, with the item there and the crate that defines it."""
        crate = self.crates[name]
        return self.exports_below(name, crate, crate.item(crate.doc["root"]))

    def exports_below(self, prefix: str, owner: Crate, module: Json) -> Iterator[tuple[str, Crate, Json]]:
        for item in map(owner.item, module["inner"]["module"]["items"]):
            crate, path = owner, f"{prefix}::{item['name']}"
            if use := item["inner"].get("use"):
                crate, item = self.definition(owner, use["id"])
                path = prefix if use["is_glob"] else f"{prefix}::{use['name']}"
            if "module" in item["inner"]:
                yield from self.exports_below(path, crate, item)
            else:
                yield path, crate, item

    def definition(self, user: Crate, number: int) -> tuple[Crate, Json]:
        is_own = str(number) in user.doc["index"]
        return (user, user.item(number)) if is_own else self.definitions[user.origin(number)]

    def public_path(self, origin: tuple[str, ...]) -> str:
        """Of other people's crates only the private path is known. A wrong guess here does not compile."""
        _, crate, *modules, name = origin
        if crate in self.crates:
            return self.public_paths[origin]
        if crate in ("core", "alloc", "std"):
            return f"std::{modules[0]}::{name}"
        crate = crate.removesuffix("_core")
        self.foreign_crates.add(crate)
        return f"{crate}::{name}"


@dataclass(frozen=True)
class Speller:
    api: Api
    crate: Crate
    self_type: str = "Self"
    elided_lifetime: str = "'_"

    def type(self, of: Json) -> str:
        match variant(of):
            case "generic", "Self":
                return self.self_type
            case "primitive", "never":
                return "!"
            case "generic" | "primitive", name:
                return str(name)
            case "resolved_path", path:
                return self.path(path)
            case "tuple", members:
                return tupled(map(self.type, members))
            case "slice", member:
                return f"[{self.type(member)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", reference:
                lifetime = f"{self.lifetime(reference['lifetime'])} ".replace("'_ ", "")
                target = self.type(reference["type"])
                return f"&{lifetime}{'mut ' * reference['is_mutable']}{f'({target})' if ' + ' in target else target}"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", dyn:
                return "dyn " + " + ".join(filter(None, [*map(self.trait, dyn["traits"]), dyn["lifetime"]]))
            case "function_pointer", {"sig": signature}:
                return "fn" + self.call([one for _, one in signature["inputs"]], signature["output"])
            case "qualified_path", path:
                return f"<{self.type(path['self_type'])} as {self.path(path['trait'])}>::{path['name']}"
        raise NotImplementedError(of)

    def lifetime(self, name: str | None) -> str:
        return self.elided_lifetime if name in (None, "'_") else str(name)

    def path(self, path: Json, constraints: Iterable[str] = ()) -> str:
        name = self.api.public_path(self.crate.origin(path["id"]))
        kind, given = variant(path["args"] or {"angle_bracketed": {"args": [], "constraints": []}})
        if kind == "parenthesized":
            return name + self.call(given["inputs"], given["output"])
        arguments = [*map(self.argument, given["args"]), *map(self.constraint, given["constraints"])]
        return name + angled([*arguments, *constraints])

    def call(self, inputs: list[Json], output: Json) -> str:
        """What follows `fn` or `Fn`, which elide lifetimes of their own."""
        inside = replace(self, elided_lifetime="'_")
        return f"({', '.join(map(inside.type, inputs))})" + (f" -> {inside.type(output)}" if output else "")

    def argument(self, argument: Json) -> str:
        match variant(argument):
            case "lifetime", name:
                return self.lifetime(name)
            case "param", name:
                return str(name)
            case "const", constant:
                return str(constant["expr"])
        return self.type(argument["type"])

    def constraint(self, constraint: Json) -> str:
        kind, binding = variant(constraint["binding"])
        return str(constraint["name"]) + (
            f" = {self.argument(binding)}" if kind == "equality" else f": {self.bounds(binding)}"
        )

    def trait(self, bound: Json) -> str:
        lifetimes = angled(param["name"] for param in bound["generic_params"])
        maybe = "?" if bound.get("modifier") == "maybe" else ""
        return (f"for{lifetimes} " if lifetimes else "") + maybe + self.path(bound["trait"])

    def bounds(self, bounds: list[Json]) -> str:
        def spell(kind: str, bound: Json) -> str:
            if kind == "use":
                return f"use<{', '.join(map(self.argument, bound))}>"
            return self.lifetime(bound) if kind == "outlives" else self.trait(bound)

        return " + ".join(spell(*variant(bound)) for bound in bounds)

    def generics(self, generics: Json) -> "Generics":
        params, conditions = [], []
        for param in generics["params"]:
            match variant(param["kind"]):
                case "lifetime", {"outlives": longer_than} if param["name"] != "'_":
                    params.append(param["name"])
                    conditions += [f"{param['name']}: {other}" for other in longer_than]
                case "type", {"is_synthetic": False, "bounds": bounds}:
                    params.append(param["name"])
                    conditions += [f"{param['name']}: {self.bounds([bound])}" for bound in bounds]
                case "const", constant:
                    params.append(f"const {param['name']}: {self.type(constant['type'])}")
        for kind, one in map(variant, generics["where_predicates"]):
            if kind == "lifetime_predicate":
                conditions.append(f"{one['lifetime']}: {' + '.join(one['outlives'])}")
            else:
                conditions.append(f"{self.type(one['type'])}: {self.bounds(one['bounds'])}")
        return Generics(tuple(params), tuple(conditions))


@dataclass(frozen=True)
class Generics:
    params: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()

    def __add__(self, other: "Generics") -> "Generics":
        lifetimes_first = sorted(self.params + other.params, key=lambda param: not param.startswith("'"))
        return Generics(tuple(lifetimes_first), self.conditions + other.conditions)

    def names(self) -> list[str]:
        return [param.removeprefix("const ").partition(":")[0] for param in self.params]

    def where(self) -> str:
        return f" where {', '.join(self.conditions)}" if self.conditions else ""

    def function(self, name: str, inputs: Iterable[str], output: str = "") -> str:
        """A function's signature."""
        return f"fn {name}{angled(self.params)}({', '.join(inputs)}){f' -> {output}' * bool(output)}{self.where()}"
