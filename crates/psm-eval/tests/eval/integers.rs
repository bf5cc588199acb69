//! An int is exact or an error, as 128-bit arithmetic judges it.

use psm_eval::{Program, RunOptions};
use psm_model::MemoryFiles;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Run;

fn run(source: &str) -> Run {
    Run::of(source, &RunOptions::default())
}

#[test]
fn every_operator_is_exact_or_overflows() {
    type Exact = fn(i128, i128) -> i128;
    let operations: [(&str, Exact); 11] = [
        ("a + b", |a, b| a + b),
        ("a - b", |a, b| a - b),
        ("a * b", |a, b| a * b),
        ("a % (abs(b) % 999 + 1)", |a, b| a % (b.abs() % 999 + 1)),
        ("a & b", |a, b| a & b),
        ("a | b", |a, b| a | b),
        ("a ^ b", |a, b| a ^ b),
        ("a << (b & 31)", |a, b| a << (b & 31)),
        ("a >> (b & 63)", |a, b| a >> (b & 63)),
        ("abs(a) + max(a, b)", |a, b| a.abs() + a.max(b)),
        ("min(a, b) * -b", |a, b| a.min(b) * -b),
    ];
    let (mut random, mut counts) = (ChaCha8Rng::seed_from_u64(53), [0, 0]);
    for _ in 0..60 {
        let [a, b] = [(); 2].map(|()| {
            let bits = [3, 27, 52, 53][random.random_range(0..4)];
            i128::from(random.random_range(-(1i64 << bits)..=1 << bits)) << [0, 0, 9][random.random_range(0..3)]
        });
        for (written, exact) in operations {
            let expected = exact(a, b);
            let fits = expected.abs() < 1 << 63 && expected as f64 as i128 == expected;
            // Variables are worked out in the run, and constants before it.
            for kind in ["", "const"] {
                let source = format!("{kind} int a = {a}, b = {b}; int c = {written}; print(c);");
                let files = MemoryFiles::default().with("main.psm", &*source);
                let prints = parking_lot::Mutex::new(Vec::new());
                let program = Program::load(&files, "main.psm".as_ref(), &[]).program.expect(&source);
                let errors = program.run(&files, &RunOptions::default(), &prints).diagnostics;
                if fits {
                    assert_eq!(prints.into_inner(), [expected.to_string()], "{source} {errors:?}");
                } else {
                    assert!(errors[0].message.starts_with("int overflow"), "{source}");
                }
            }
            counts[usize::from(fits)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn nothing_rounded_becomes_an_int() {
    let sources = [
        "int a = 9007199254740993; print(a - 9007199254740992);",
        "print(abs(-9007199254740993));",
        "print(format(9007199254740993, 0));",
        "print(1 < 2 ? 9007199254740993 : 0);",
        "int[] a = {9007199254740992}; a[0]++;",
        "int a = -9007199254740992; a -= 1;",
        "int a = 1; while (true) a *= 2;",
        "int a = 9007199254740993.0;",
        "print((int) 1e30);",
        "int n = 35; int a = 3 ** n;",
        "print(3 ** 35 % 10);",
        "print(pow(2, 53) + 1);",
        "int a = round(exp(40));",
        "double[] a = {1e17}; for (int one : a) print(one);",
        r#"rules { a :: set("id", "9007199254740993") b.; } int id = solids()[0].@id;"#,
    ];
    for source in sources {
        let run = run(source);
        assert!(run.prints.is_empty() && run.messages().contains("error: int overflow"), "{source} {}", run.messages());
    }
}

#[test]
fn doubles_may_be_large_and_ints_show_every_digit() {
    let cases = [
        (
            "double a = 602214076000000000000001; print(a, 10 ** 30, 0.5 * 100000000000000000000001);",
            "6.02214076e23 1e30 5e22",
        ),
        ("double f(double x) { return x; } print(f(-100000000000000000000001));", "-1e23"),
        (
            r#"print(1234567890123, "" + (1 << 60), {1 << 62, 1});"#,
            "1234567890123 1152921504606846976 {4611686018427387904, 1}",
        ),
        (
            "int a = 2 ** 60; print(a, 3 ** 33 % 10, format(999999999999999, 0));",
            "1152921504606846976 3 999999999999999",
        ),
        ("print(-1 >> 2000, 0 << 2000);", "-1 0"),
    ];
    for (source, expected) in cases {
        let run = run(source);
        assert_eq!((run.prints.join(""), run.messages()), (expected.into(), String::new()));
    }
}

#[test]
fn a_param_takes_only_an_exact_int() {
    let with = |value: &str| {
        let options = RunOptions { defines: vec![("n".into(), value.into())], ..RunOptions::default() };
        Run::of("param int n = 0; print(n);", &options)
    };
    assert_eq!(with("-9007199254740992").prints, ["-9007199254740992"]);
    assert!(with("9007199254740993").messages().contains("overflow"));
}
