//! Valid programs from arbitrary bytes.

/// Each capital letter after a `$` is filled in from the list of that letter. The first entry of each list ends.
const LISTS: [(char, &[&str]); 11] = [
    (
        'N',
        &[
            "1",
            "0.5",
            "2",
            "0.3",
            "0.1",
            "3",
            "0.25",
            "1.5",
            "rand(0.1, 2)",
            "scope.sx / 2",
            "piece.index + 1",
            "$N * $N",
            "$N + $N",
            "$E",
        ],
    ),
    ('E', &["0", "-1", "1e-9", "1e-7", "1e9", "1e300", "-0.5", "1 + 1e-10", "PI"]),
    ('A', &["30deg", "45deg", "90deg", "0", "180deg", "rand()", "89.9deg", "$N"]),
    ('P', &["30deg", "45deg", "60deg", "15deg", "0.1deg", "rand()", "89.9deg", "$N"]),
    ('Z', &["~1", "$N", "25%", "~$N", "50%"]),
    ('X', &["x", "y", "z", "x", "y", "z", "r", "theta", "phi"]),
    (
        'W',
        &["all", "top", "side", "front", "bottom", "left", "aslant", "ridge", "border", "chance(0.5)", "piece.x > 0"],
    ),
    (
        'M',
        &[
            "T($N, 0, 0)",
            "T(0, $N, 0)",
            "R($A, $A, 0)",
            "R(0, $A, 0)",
            "S($N, $N, $N)",
            "S(-1, 1, 1)",
            "size($N, $N, $N)",
            "tag(\"t\")",
        ],
    ),
    (
        'I',
        &[
            "I(\"box\", {$N, $N, $N})",
            "I(\"ramp\", {$N, $N, $N})",
            "I(\"tetrahedron\", {$N, $N, $N})",
            "I(\"cylinder\", {$N, $N})",
            "I(\"ringSector\", {0.4, 0.5 + $N, $N, 0, 0.1 + $A})",
            "I(\"cone\", {$N, $N})",
            "I(\"sphere\", {$N})",
            "I(\"sphereShellSector\", {0.5, 1, 0, 0.1 + $A})",
            "$F extrude($N)",
            "$F roofHip($P, overhang: $N)",
            "$F roofGable($P)",
            "$F roofShed($P)",
            "$F sweep({{0, 0, 0}, {0, 3 + $N, 0}, {3 + $N, 5, $N}, {-2, 2, 0}})",
        ],
    ),
    (
        'F',
        &[
            "I(\"rect\", {$N, $N})",
            "I(\"polygon\", {{0, 0}, {2 + $N, 0}, {3, $N}, {$N, $N}, {$N, 4}, {0, 4}})",
            "I(\"polygon\", {{-2, -2}, {4, -2}, {4, 4}, {-2, 4}}, holes: {{{0, 0}, {$N, 0}, {$N, $N}}})",
            "$F offset($N - 0.6)",
            "$F subtract(shape { $M $F })",
        ],
    ),
    (
        'C',
        &[
            "terminal",
            "$M $C",
            "$I $C",
            "$M $I $C",
            "split(\"$X\", {$Z, $Z, ~1}) { $C, leaf., $C }",
            "repeat(\"$X\", {0.4 + $N, $Z}) { $C }",
            "subtract(shape { $M $I }) $C",
            "intersect(shape { $M $I }) $C",
            "union(shape { $M $I }) $C",
            "modify(\"f\") { $W: $M } $C",
            "modify(\"e\") { $W: split(\"x\", {$Z, ~1}) { a., $M b. } } $C",
            "modify(\"v\") { $W: T(0, $N, 0) } $C",
            "modify(\"fe\") { $W: $M } cleanupGeometry(\"all\") $C",
            "comp(\"f\") { $W: extrude($N) $C, $W = $C }",
            "$F extrude($N) inset($N) { $W: $C, inside: $C }",
            "$F extrude(1) inset($N, corners: \"start\") { all: $C }",
            "$F setback($N) { $W: $C, inside: extrude(1) $C }",
            "$F bsp($A, depth: 2, street: $N / 9) { extrude(1) $C, leaf. }",
            "$F pack(angleField(piece), randomRects(piece, 3, $N, 0.3), gap: 0.1, setback: 0, iterations: 20) { $C, leaf. }",
            "inline(\"unify\") { $C } $C",
            "inline(\"recompose\") { repeat(\"x\", {0.4}) } $C",
            "orient() bounds() $C",
            "{ $C, void() $C }",
            "again(n + 1)",
        ],
    ),
];

const PROGRAM: &str = "rules {
    start :: $I again(0);
    again(int n) : n < 2 : $C;
    again(int n) :: terminal;
}
solids().cut(voids());
print(clashes(solids()).length, terminals().planArea(), terminals().touching(myShape).length);
";

const MOST_CHOICES: usize = 120;

pub fn generate(choices: &[u8]) -> String {
    let (mut text, mut choices) = (PROGRAM.to_owned(), choices.iter().take(MOST_CHOICES));
    while let Some(at) = text.find('$') {
        let (_, list) =
            LISTS.iter().find(|(letter, _)| text[at + 1..].starts_with(*letter)).expect("each letter has a list");
        text.replace_range(at..at + 2, list[choices.next().map_or(0, |&choice| usize::from(choice)) % list.len()]);
    }
    text
}
