//! PSML's Java spelling.

use psm_syntax::ast::{FunctionKind, Member, StatementKind};

use crate::trees::expressions_read_as;
use crate::{errors, sketch, tree};

#[test]
fn expressions_are_mapped() {
    expressions_read_as(&[
        ("a.s.x + a.t.y + this.s.z", "[a.sx Add a.y Add this.s.z]"),
        ("split_index / split_total", "[piece.index Divide piece.count]"),
        ("a instanceof Shape3D.Box", "[a is Box]"),
        ("System.out.println(Math.random(), Math.sqrt(2f))", "print(rand(), Math.sqrt(2))"),
        ("new float[]{1.5f, 2}", "{1.5, 2}"),
        ("new Car(new Shape())", "new Car(new Shape())"),
    ]);
}

#[test]
fn a_users_own_name_wins() {
    let file = tree("int split_index = 1; print(split_index, split_total);");
    let Member::Statement(print) = &file.members[1] else { panic!() };
    let StatementKind::Expression(call) = &print.kind else { panic!() };
    assert_eq!(sketch::expression(call), "print(split_index, piece.count)");
}

#[test]
fn functions_get_their_kinds() {
    let file = tree(
        "package a.b; public class A extends ShapeGrammar { A() { } public A(final Shape s) { } \
         void part(Shape s) { } static float sum(Shape all[]) { } public static void main(String args[]) { } }",
    );
    let kinds = file.members.iter().map(|member| {
        let Member::Function(function) = member else { panic!() };
        let kind = match &function.kind {
            FunctionKind::Function(result) => format!("gives {}", result.name.text),
            FunctionKind::ShapeFunction(result) => format!("successor or gives {}", result.name.text),
            other => format!("{other:?}"),
        };
        format!("{}/{} {kind}", function.name.text, function.parameters.len())
    });
    let expected = [
        "main/0 Constructor { takes_shape: false }",
        "main/1 Constructor { takes_shape: true }",
        "part/1 successor or gives void",
        "sum/1 gives double",
        "main/0 Start",
    ];
    assert_eq!(kinds.collect::<Vec<_>>(), expected);
    assert_eq!(file.package.len(), 2);
}

#[test]
fn moves_come_first_only_in_a_class() {
    let chain_in = |keyword: &str| {
        let file = tree(&format!(
            "{keyword} A {{ method main() {{ rules {{ a :: R(1) T(2) S(3) T(4) I(5) R(6) T(7) {{ new Car(2), j3d.terminal }}; }} }} }}"
        ));
        let Member::Function(main) = &file.members[0] else { panic!() };
        let StatementKind::Rules(block) = &main.body.statements[0].kind else { panic!() };
        sketch::chain(&block.rules[0].chain)
    };
    assert_eq!(chain_in("class"), "T(2) T(4) R(1) S(3) I(5) T(7) R(6) {Car(2), terminal}");
    assert_eq!(chain_in("grammar"), "R(1) T(2) S(3) T(4) I(5) R(6) T(7) {Car(2), terminal}");
}

#[test]
fn other_java_is_refused_once_and_by_name() {
    let cases = [
        ("import java.util.List;", "class library"),
        ("import java.util.*;", "class library"),
        ("class A extends B { }", "inheritance"),
        ("class A implements B { }", "inheritance"),
        ("interface A { }", "inheritance"),
        ("class A { class B { } }", "class inside"),
        ("class A { @Override void f() { } }", "annotation"),
        ("class A<T> { }", "generics"),
        ("List<Shape> all;", "generics"),
        ("List<Shape> all = f();", "generics"),
        ("Map<String, Shape> all = f();", "generics"),
        ("var all = new ArrayList<Shape>();", "generics"),
        ("void f(List<Shape> all) { }", "generics"),
        ("try { f(); } catch (Exception e) { } finally { }", "exceptions"),
        ("void f() throws Exception { }", "exceptions"),
        ("throw new Error();", "exceptions"),
        ("enum Bond { A, B }", "enum"),
        ("all.where(s -> s.sx > 1);", "lambdas"),
        ("all.sort((a, b) -> a.sx);", "lambdas"),
        ("Shape s = null;", "null"),
    ];
    for (text, feature) in cases {
        let found = errors(text);
        assert!(
            matches!(&found[..], [only] if only.message.contains(feature) && only.message.contains("not part of psm")),
            "{text}: {found:?}"
        );
    }
}
