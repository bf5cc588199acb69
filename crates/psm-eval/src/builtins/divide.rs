//! Operations that divide a shape. The machine runs them, since their pieces go on through the chain.

use psm_geometry::Corners;

use super::{Action, Call, Entry, entry};
use crate::failure::Result;
use crate::ir::{Arms, ArmsKind, ArmsOptions};

pub const ENTRIES: &[Entry] = &[
    entry(
        "split(\"x\"|\"y\"|\"z\"|\"r\"|\"theta\"|\"phi\" axis, Size[] sizes)",
        "Cuts from the low end. A size is a length or angle (`2`), a share (`25%`), or floating (`~1`); floating sizes \
         share what the others leave. Sizes that overflow are cut short; a rest that nothing takes is dropped, with a \
         warning. Give one successor for all pieces, or one for each size.",
        "rules { bar :: I(\"box\", {10, 1, 1}) split(\"x\", {2, ~1, 25%}) { a., b., c. }; }\nterminals(\"b\")[0].sx => 5.5",
        Action::Divide,
    ),
    entry(
        "repeat(\"x\"|\"y\"|\"z\"|\"r\"|\"theta\"|\"phi\" axis, Size[] sizes, double offset = 0)",
        "Repeats a pattern of sizes to the end. Without floating sizes the last piece is cut short, and `offset` starts \
         the pattern that far before the low end. With them, the pattern is stretched to fit a whole number of times.",
        "rules { bar :: I(\"box\", {10, 1, 1}) repeat(\"x\", {~2.4}) { bay. }; }\nterminals(\"bay\")[0].sx => 2.5",
        Action::Divide,
    ),
    entry(
        "inset(double d, \"mitred\"|\"start\"|\"end\" corners = \"mitred\")",
        "With arms `{ selector: chain, … }`. Divides a flat sheet, a box or a prism into a `border` piece for each side \
         and the `inside`. A border piece has x along its side and z outward. With `corners`, each corner goes whole \
         to the side that starts or ends there.",
        "rules { mass :: I(\"box\", {6, 1, 4}) inset(1) { border: wall., inside: void() room. }; }\nvoids(\"room\").volume() => 8",
        Action::Arms(ArmsKind::Inset, |call| {
            let corners = call.pick(1, [Corners::Mitred, Corners::Start, Corners::End]);
            Ok(ArmsOptions { distance: call.number(0), corners, ..ArmsOptions::DEFAULT })
        }),
    ),
    entry(
        "setback(double d)",
        "With arms. Takes from a sheet the strips within `d` of the edges that an arm selects; `inside` is the rest.",
        "rules { lot :: I(\"rect\", {20, 30}) setback(5) { front: yard., inside: plot. }; }\nterminals(\"plot\").area() => 500",
        Action::Arms(ArmsKind::Setback, |call| Ok(ArmsOptions { distance: call.number(0), ..ArmsOptions::DEFAULT })),
    ),
    entry(
        "comp(\"f\"|\"e\"|\"fe\"|\"v\" kind, \"align\"|\"noAlign\" axes = \"align\")",
        "With arms. Gives the faces, edges, edges of each face, or vertices to the first arm that selects them. With `=` \
         for `:`, all that an arm matches form one shape. `\"noAlign\"` keeps the parent's axes.",
        "rules { mass :: I(\"box\", {4, 3, 2}) comp(\"f\") { top: roof., side: facade. }; }\nterminals(\"facade\").area() => 36",
        Action::Arms(ArmsKind::Comp, components),
    ),
];

pub fn components(call: &mut Call) -> Result<ArmsOptions> {
    Ok(ArmsOptions {
        components: call.pick(0, Arms::KINDS),
        aligns: call.pick(1, [true, false]),
        ..ArmsOptions::DEFAULT
    })
}
