//! The formatter's layout. That it keeps the tree is tested on many inputs in `mutations`.

use psm_syntax::format;

use crate::{FILE, SAMPLES};

#[track_caller]
fn formats_as(text: &str, expected: &str) {
    assert_eq!(format(FILE, text).unwrap(), expected);
}

#[test]
fn the_samples_are_restored_from_any_indentation() {
    for sample in SAMPLES {
        let squashed: String = sample
            .lines()
            .map(|line| format!("\t{} \n", line.split_whitespace().collect::<Vec<_>>().join(" ")))
            .collect();
        formats_as(&squashed, sample);
    }
}

#[test]
fn spacing_is_normalised() {
    formats_as(
        "rules(s){a::T ( - 1,2 )split(\"x\",{ ~ 1,5% }){b .,c};}",
        "rules (s) { a :: T(-1, 2) split(\"x\", {~1, 5%}) { b., c }; }\n",
    );
    formats_as(
        "for(int i=0;i<n;i ++)a [i]=i>1?f(b :2):-  -1;",
        "for (int i = 0; i < n; i++) a[i] = i > 1 ? f(b: 2) : - -1;\n",
    );
}

#[test]
fn colons_line_up_by_width_on_screen() {
    formats_as("rules {\n墙 :: a;\nfaçade :: b;\n}", "rules {\n    墙     :: a;\n    façade :: b;\n}\n");
}

#[test]
fn blank_lines_shrink_to_one_and_line_ends_stay() {
    formats_as("\n\na();\n\n\n\nb();\n\n", "a();\n\nb();\n");
    formats_as("\u{FEFF}a(); // b \r\n/* c\r\nd */", "a(); // b\r\n/* c\r\nd */\r\n");
    formats_as(" \n", "");
}

#[test]
fn a_syntax_error_is_handed_back() {
    assert_eq!(format(FILE, "a()").unwrap_err()[0].message, "expected `;` at the end of this statement");
}

#[test]
fn a_label_stays_apart_from_its_else() {
    formats_as("rules { a :: if (n) b. else if (m) c.else d.; }", "rules { a :: if (n) b. else if (m) c. else d.; }\n");
}

#[test]
fn the_branches_of_a_chain_line_up_under_their_if() {
    formats_as(
        "param int n=1 group (\"A\")range(0,2);\noperation up (int n)::let(h :n)T(0,h,0);\n\
         rules{\na::up(1)if(n>1)b.\nelse if(n>0)\nc\nelse oneOf{30% :d,\nelse :nil};\n}",
        "param int n = 1 group(\"A\") range(0, 2);
operation up(int n) :: let(h: n) T(0, h, 0);
rules {
    a :: up(1) if (n > 1) b.
               else if (n > 0)
                   c
               else oneOf { 30%: d,
                            else: nil };
}
",
    );
}
