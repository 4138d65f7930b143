//! Programs that go past the reach of an offset or a branch, or want more registers than there are.
use crate::{Desk, Machine, Machine::*};
use rstest::rstest;

fn printed(machine: Machine, source: &str) -> String {
    let source = format!("#include <stdio.h>\n{source}");
    Desk::with(&[("prog.c", &source)]).printed(machine, "prog.c")
}

fn each(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

#[rstest]
fn far_parts_of_a_frame_are_reached(#[values(P32w, Mmix)] machine: Machine) {
    let source = "struct big { int v[20000]; };
        int last(int a, int b, int c, int d, struct big s, int e) { return s.v[19999] + a + e; }
        int far(int a, int b, int c, int d, int e) {
            volatile int low[30000], high[40000];
            struct big s = { 0 };
            low[29999] = a; high[39999] = e; high[0] = c; s.v[19999] = b;
            return last(low[29999], b, c, d, s, high[39999]) + high[0] + d + e;
        }
        int main(void) { printf(\"%d\", far(1, 20, 300, 4000, 50000)); return 0; }";
    assert_eq!(printed(machine, source), "104321");
}

#[rstest]
fn far_branches_and_calls_arrive(#[values(P32w, Mmix)] machine: Machine) {
    let source = format!(
        "volatile int n; static int later(int);
        int main(void) {{ int i; for (i = 0; i < 7; i++) {{
            switch (i) {{ case 0: n += 1; case 1: n += 2; case 2: n += 3; case 3: n += 4; case 4: n += later(5); }}
            if (i & 1) {{ {} }}
        }} printf(\"%d\", n); return 0; }}
        static int later(int k) {{ return k; }}",
        "n++;".repeat(25_000)
    );
    assert_eq!(printed(machine, &source), "75055");
}

#[rstest]
fn values_outnumber_the_registers(#[values(P32w, Mmix)] machine: Machine) {
    const COUNT: u32 = 60;
    let source = format!(
        "unsigned seed = 1; unsigned next(void) {{ return seed++; }}
        int main(void) {{ int i; {} for (i = 0; i < 3; i++) {{ {} }} printf(\"%u\", 0u {}); return 0; }}",
        each(COUNT, |n| format!("unsigned v{n} = next();")),
        each(COUNT, |n| format!("v{n} += v{} * 3;", (n + 7) % COUNT)),
        each(COUNT, |n| format!("^ v{n}")),
    );
    let mut values: Vec<u32> = (1..=COUNT).collect();
    for n in (0..3 * COUNT).map(|turn| (turn % COUNT) as usize) {
        values[n] = values[n].wrapping_add(values[(n + 7) % values.len()].wrapping_mul(3));
    }
    let expected = values.iter().fold(0, |all, value| all ^ value);
    assert_eq!(printed(machine, &source), expected.to_string());
}
