//! Marking elements, finding them, and listing shapes in schedules.

use std::sync::Arc;

use psm_model::{ElementKind, Marking};

use super::declare::{Accepts, Context, FromValue, Literal, NewArray, Rest, Shapes, Text, builtins, object, psm_type};
use crate::failure::{Failure, Result, counted, listed};
use crate::machine::Listing;
use crate::types::Type;
use crate::value::{FreeShape, ShapeRef, Value, quoted};

object!(Listing, Schedule, |listing| format!("a schedule of {}", counted(listing.members.len(), "shape")));

builtins!(
    /// Marks the current shape as one thing, of which all that derives from it are parts. The kinds are `building`,
    /// `storey`, `zone`, `wall`, `slab`, `roof`, `column`, `beam`, `space`, `door`, `window`, `opening`, `stair`,
    /// `railing`, `furniture`, and any IFC class, such as `IfcCovering`.
    #[example(
        r#"rules { side :: element("wall", type: "EW1") repeat("y", {25%}) { course. }; }"#,
        r#"elements("wall").length => 1"#
    )]
    #[operation(Element)]
    fn element(
        context: &mut Context,
        kind: ElementKind,
        #[default("")] r#type: &str,
        #[default("")] name: &str,
    ) -> Result<()> {
        let mut marking = Marking::new(kind, context.subject.clone(), context.here.node, context.here.style);
        psm_geometry::memory::claim(r#type.len() + name.len(), psm_geometry::memory::Need::Text);
        (marking.type_name, marking.name) = (r#type.into(), name.into());
        context.begin_element(marking)
    }

    /// The elements that this method has made so far, in order: of one kind, or all. A wall, slab, roof, column, beam or
    /// space comes as its body, which is the marked shape less its openings and less what `cut` has taken from its
    /// parts. Any other comes as its marked shape.
    #[example(
        r#"rules { side :: element("wall") split("x", {25%, ~1}) { element("opening") nil, pier. }; }"#,
        r#"elements("wall").volume() => 0.75"#
    )]
    fn elements(context: &mut Context, #[default(KindOrAll(None))] kind: KindOrAll) -> Result<NewArray<FreeShape>> {
        context.elements(kind.0).map(NewArray::of)
    }

    /// The kind of this element. For any other shape, this and the next three members answer for the nearest element
    /// that it is in, and are empty if there is none.
    #[example(r#"rules { side :: element("wall") { brick. }; }"#, r#"solids("brick")[0].kind => wall"#)]
    #[property]
    fn kind(context: &Context, this: &ShapeRef) -> Text {
        context.marking(this, None).map_or("", |marking| marking.kind.name()).into()
    }

    /// The name that this element was given.
    #[example(r#"rules { room :: element("space", name: "Hall") void() terminal; }"#, "elements()[0].name => Hall")]
    #[property]
    fn name(context: &Context, this: &ShapeRef) -> Text {
        name_of(context, this, None)
    }

    /// The type that this element was given.
    #[example(r#"rules { side :: element("wall", type: "EW1") terminal; }"#, "elements()[0].typeName => EW1")]
    #[property]
    fn typeName(context: &Context, this: &ShapeRef) -> Text {
        context.marking(this, None).map_or("", |marking| &marking.type_name).into()
    }

    /// References to the terminals of this element, without those of the elements within it.
    #[example(
        r#"rules { side :: element("wall") repeat("y", {25%}) { course. }; }"#,
        "elements()[0].parts.length => 4"
    )]
    #[property]
    fn parts(context: &mut Context, this: &ShapeRef) -> Result<NewArray<ShapeRef>> {
        Ok(NewArray::of(context.parts(this)?.into_iter().map(ShapeRef::Terminal)))
    }

    /// The name of the storey that it is in, or an empty string.
    #[example(
        r#"rules { level :: element("storey", name: "Ground") element("slab") terminal; }"#,
        r#"elements("slab")[0].storey => Ground"#
    )]
    #[property]
    fn storey(context: &Context, this: &ShapeRef) -> Text {
        name_of(context, this, Some(ElementKind::Storey))
    }

    /// The name of the zone that it is in, or an empty string.
    #[example(
        r#"rules { flat :: element("zone", name: "1.2") element("space") void() room.; }"#,
        r#"voids("room")[0].zone => 1.2"#
    )]
    #[property]
    fn zone(context: &Context, this: &ShapeRef) -> Text {
        name_of(context, this, Some(ElementKind::Zone))
    }

    /// Lists these shapes in a table, which is shown with the quantities and written to `.xlsx` and `.json`. It counts
    /// them, and `.by` and `.sum` add columns. All calls with one name fill one table.
    #[example(
        r#"rules { bar :: repeat("x", {25%}) { bay. }; }"#,
        r#"schedule("Bays", solids()) => a schedule of 4 shapes"#
    )]
    fn schedule(context: &mut Context, name: &Arc<str>, members: Shapes) -> Result<Listing> {
        if name.trim().is_empty() {
            return Err(Failure::new("a schedule needs a name").hint("it heads the table, and names its sheet"));
        }
        context.spend(members.len())?;
        context.settle(members);
        let mut members: Vec<_> = members.to_value().members(Value::clone);
        members.retain(|member| !context.styles().get(context.facts(&member.shape()).style).is_context());
        Ok(Listing { number: context.add_to_schedule(name, members.len()), members })
    }

    /// Columns, each written as `name: value`, in which `piece` is the member. Members that agree in them all, numbers
    /// to 0.1 mm, make one row.
    #[example(r#"schedule("Cubes", myShape).by(width: piece.sx, height: piece.sy) => a schedule of 1 shape"#)]
    #[columns(false)]
    fn by(this: &Listing, columns: Rest<&Value>) -> Listing {}

    /// Columns, each written as `name: number`, which are added up over the members of a row.
    #[example(r#"schedule("Cubes", myShape).sum(area: piece.planArea()) => a schedule of 1 shape"#)]
    #[columns(true)]
    fn sum(this: &Listing, columns: Rest<f64>) -> Listing {}
);

/// By their spelling alone, "room" would suggest a roof and "floor" a door.
const EVERYDAY_WORDS: [(&str, &str); 5] =
    [("room", "space"), ("floor", "slab"), ("level", "storey"), ("flat", "zone"), ("apartment", "zone")];

psm_type!(ElementKind => Accepts::one_of(&[Type::TEXT]).read_early(checked::<ElementKind>));
psm_type!(KindOrAll => Accepts::one_of(&[Type::TEXT]).read_early(checked::<KindOrAll>));

fn checked<T: for<'v> FromValue<'v>>(word: &str) -> Result<Value> {
    let word = Value::from(word);
    T::from_value(&word).map(|_| word.clone())
}

impl FromValue<'_> for ElementKind {
    fn from_value(value: &Value) -> Result<Self> {
        element_kind(FromValue::from_value(value)?)
    }
}

/// An empty string stands for all.
struct KindOrAll(Option<ElementKind>);

impl FromValue<'_> for KindOrAll {
    fn from_value(value: &Value) -> Result<Self> {
        (!value.text().is_empty()).then(|| ElementKind::from_value(value)).transpose().map(KindOrAll)
    }
}

impl Literal for KindOrAll {
    fn literal(&self) -> String {
        quoted(self.0.map_or("", ElementKind::name))
    }
}

fn element_kind(word: &str) -> Result<ElementKind> {
    ElementKind::named(word).ok_or_else(|| {
        let names = || ElementKind::all().map(ElementKind::name);
        let own = names().filter(|name| !name.starts_with("Ifc")).chain(["any IFC class, such as IfcCovering"]);
        let failure = Failure::new(format!("{} is no kind of element", quoted(word)));
        match EVERYDAY_WORDS.iter().find(|(everyday, _)| everyday.eq_ignore_ascii_case(word)) {
            Some((_, kind)) => failure.hint(format!("did you mean `{kind}`?")),
            None => failure
                .hint(format!("the kinds are {}", listed(own, "and")))
                .suggesting(word, names().chain(ElementKind::all().map(ElementKind::ifc_class))),
        }
    })
}

fn name_of(context: &Context, shape: &ShapeRef, kind: Option<ElementKind>) -> Text {
    context.marking(shape, kind).map_or("", |marking| &marking.name).into()
}
