"""For each kind of public item, Rust that compiles only while the item is as it was.

Values pass through a tuple in a variable, since that is never coerced: `&String` must not pass for `&str`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rustdoc import Generics, Json, Speller, angled, tupled, variant

# No client can ask for these: they are unstable, or mean nothing as a bound.
UNUSABLE_TRAITS = {"Drop", "Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


def is_exhaustive(item: Json) -> bool:
    return "non_exhaustive" not in item["attrs"]


@dataclass
class Checks:
    """The checks of one public path."""

    spell: Speller
    path: str
    covered: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return self.path.partition("::")[2].replace("::", "_")

    def of(self, item: Json) -> Iterator[str]:
        kind, inner = variant(item["inner"])
        match kind:
            case "function":
                yield self.call(self.spell, self.name, self.path, inner, Generics())
            case "constant":
                yield self.constant(self.spell, self.name, self.path, inner)
            case "static":
                self.covered["constants"] += 1
                yield f"static {self.name}: &{self.spell.type(inner['type'])} = &{self.path};"
            case "type_alias":
                self.covered["aliases"] += 1
                generics = self.spell.generics(inner["generics"])
                alias, meaning = self.path + angled(generics.names()), self.spell.type(inner["type"])
                yield generics.function(self.name, [f"value: ({alias},)"], f"({meaning},)") + " { value }"
            case "struct" | "enum":
                self.covered[f"{kind}s"] += 1
                yield from self.data_type(item)
                yield from self.methods(inner["impls"])
                yield from self.implemented_traits(inner["impls"])
            case "trait":
                self.covered["traits"] += 1
                yield from self.trait(inner)
                yield from self.implemented_traits(inner["implementations"], only_for_foreign_types=True)
            case _:
                raise NotImplementedError(f"{self.path} is a {kind}")

    def constant(self, spell: Speller, name: str, path: str, constant: Json) -> str:
        self.covered["constants"] += 1
        return f"const {name}: ({spell.type(constant['type'])},) = {{ let value = ({path},); value }};"

    def call(self, spell: Speller, name: str, path: str, function: Json, outer: Generics) -> str:
        self.covered["functions"] += 1
        inputs, output = function["sig"]["inputs"], function["sig"]["output"]
        types, own = [spell.type(one) for _, one in inputs], spell.generics(function["generics"])
        # A free function has no `self` to lend its result a lifetime, so that lifetime gets a name.
        if inputs and inputs[0][0] == "self" and (receiver := inputs[0][1].get("borrowed_ref")):
            spell = replace(spell, elided_lifetime=receiver["lifetime"] or "'this")
            types[0] = replace(spell, self_type="Self").type(inputs[0][1]).replace("Self", spell.self_type)
            outer += Generics(() if receiver["lifetime"] else ("'this",))
        arguments = [f"a{at}" for at in range(len(inputs))]
        params = [f"{argument}: {one}" for argument, one in zip(arguments, types, strict=True)]
        explicit = angled(param for param in own.names() if not param.startswith("'"))
        called = f"{path}{'::' * bool(explicit)}{explicit}({', '.join(arguments)})"
        signature = (outer + own).function(name, params, f"({spell.type(output or {'tuple': []})},)")
        return f"{'const ' * function['header']['is_const']}{signature} {{ let result = ({called},); result }}"

    def data_type(self, item: Json) -> Iterator[str]:
        kind, inner = variant(item["inner"])
        generics = self.spell.generics(inner["generics"])
        spell = replace(self.spell, self_type=self.path + angled(generics.names()))
        if kind == "struct":
            arms = [self.arm(spell, self.path, item)]
        else:
            variants = [spell.crate.item(number) for number in inner["variants"]]
            self.covered["variants"] += len(variants)
            arms = [self.arm(spell, f"{self.path}::{one['name']}", one) for one in variants]
            if not is_exhaustive(item) or inner["has_stripped_variants"]:
                arms.append("_ => {}")
            elif all(one["inner"]["variant"]["kind"] == "plain" for one in variants):
                yield from self.discriminants(variants)
        yield generics.function(self.name, [f"value: {spell.self_type}"]) + " { match value {"
        yield from (f"    {arm}" for arm in arms)
        yield "} }"

    def arm(self, spell: Speller, path: str, item: Json) -> str:
        """Takes a struct or a variant apart, and builds it again if a client can."""
        style, content = variant(variant(item["inner"])[1]["kind"])
        if content is None:
            return f"{path}{' { .. }' * (not is_exhaustive(item))} => {{}}"
        numbers = content if style == "tuple" else content["fields"] + [None] * content["has_stripped_fields"]
        fields = [spell.crate.item(number) for number in numbers if number is not None]
        self.covered["fields"] += len(fields)
        is_open = is_exhaustive(item) and None not in numbers
        names = [f"f{one['name']}" if style == "tuple" else one["name"] for one in fields]
        if style == "tuple" and is_open:
            pattern = f"{path}({', '.join(names)})"
        else:
            bindings = [f"{name[1:]}: {name}" for name in names] if style == "tuple" else names
            pattern = f"{path} {{ {', '.join(bindings + ['..'] * (not is_open))} }}"
        values, types = tupled(names), tupled(spell.type(one["inner"]["struct_field"]) for one in fields)
        steps = f"let fields = {values}; let {values}: {types} = fields; " * bool(fields)
        return f"{pattern} => {{ {steps}{f'let _ = {pattern}; ' * is_open}}}"

    def discriminants(self, variants: list[Json]) -> Iterator[str]:
        """Casts and derived orders depend on these."""
        value = -1
        for one in variants:
            written = one["inner"]["variant"]["discriminant"]
            value = int(written["value"]) if written else value + 1
            yield f"const _: () = assert!({self.path}::{one['name']} as isize == {value});"

    def impls(self, numbers: list[int]) -> Iterator[tuple[Speller, Json]]:
        for number in numbers:
            impl = self.spell.crate.item(number)["inner"]["impl"]
            if not impl["blanket_impl"] and not impl["is_negative"]:
                yield replace(self.spell, self_type=self.spell.type(impl["for"])), impl

    def methods(self, impls: list[int]) -> Iterator[str]:
        for spell, impl in self.impls(impls):
            for member in map(spell.crate.item, [] if impl["trait"] else impl["items"]):
                name, path = f"{self.name}_{member['name']}", f"<{spell.self_type}>::{member['name']}"
                if function := member["inner"].get("function"):
                    yield self.call(spell, name, path, function, spell.generics(impl["generics"]))
                else:
                    yield self.constant(spell, name, path, member["inner"]["assoc_const"])

    def implemented_traits(self, impls: list[int], only_for_foreign_types: bool = False) -> Iterator[str]:
        traits = defaultdict(list)
        for spell, impl in self.impls(impls):
            if not impl["trait"] or spell.crate.origin(impl["trait"]["id"])[-1] in UNUSABLE_TRAITS:
                continue
            if only_for_foreign_types and spell.self_type.partition("::")[0] in spell.api.crates:
                continue
            associated = [
                f"{member['name']} = {spell.type(member['inner']['assoc_type']['type'])}"
                for member in map(spell.crate.item, impl["items"])
                if "assoc_type" in member["inner"]
            ]
            traits[spell.generics(impl["generics"]), spell.self_type].append(spell.path(impl["trait"], associated))
            self.covered["trait impls"] += 1
        for at, ((generics, of), bounds) in enumerate(traits.items()):
            bound = "impl " + " + ".join(sorted(bounds))
            yield generics.function(f"{self.name}_impls_{at}", [f"value: {of}"], bound) + " { value }"

    def trait(self, trait: Json) -> Iterator[str]:
        spell, supertraits = self.spell, self.spell.bounds(trait["bounds"])
        methods = {one["name"]: one["inner"]["function"] for one in map(spell.crate.item, trait["items"])}
        required = {name: method for name, method in methods.items() if not method["has_body"]}
        for client, written in {f"{self.name}_required": required, f"{self.name}_overridden": methods}.items():
            # With any `T` in it, the struct has no trait but those that the release asked for.
            yield f"struct {client}<T>(T);"
            yield f"impl<T> {self.path} for {client}<T> where Self: {supertraits} {{"
            for name, method in written.items():
                params = [f"{param}: {spell.type(one)}" for param, one in method["sig"]["inputs"]]
                output = spell.type(method["sig"]["output"] or {"tuple": []})
                yield f"    {spell.generics(method['generics']).function(name, params, output)} {{ loop {{}} }}"
            yield "}"
        spell, implementor = replace(spell, self_type="This"), Generics(("This",), (f"This: {self.path}",))
        for name, method in methods.items():
            yield self.call(spell, f"{self.name}_{name}", f"<This as {self.path}>::{name}", method, implementor)
        if supertraits:
            yield f"fn {self.name}_supertraits(value: impl {self.path}) -> impl {supertraits} {{ value }}"
        if trait["is_dyn_compatible"]:
            yield f"fn {self.name}_dyn(value: &impl {self.path}) -> &dyn {self.path} {{ value }}"
