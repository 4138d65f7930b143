use super::Job;
use rstest::rstest;

const COUNT_DOWN: &str = " LOC Data_Segment
 GREG @
Cell OCTA 0
 LOC #100
Main SET $2,3
1H STO $2,Cell; SUB $2,$2,1; PBP $2,1B
 DIV $2,$2,0
 TRAP 0,Halt,0";

fn answers(commands: &str) -> String {
    let input = format!("n\n{commands}\n");
    let text = Job {
        options: "-i",
        input: input.as_bytes(),
        ..Job::default()
    }
    .run(COUNT_DOWN)
    .text();
    let answers: Vec<&str> = text.split("mmix> ").collect();
    answers[2..answers.len() - 1].concat()
}

#[rstest]
#[case(
    "$0\n+#\n+\r\nrL!",
    "$0=l[0]=1\n$1=l[1]=#4000000000000008\n$2=#0\ng[20]=2\n"
)]
#[case("g250=\"AB\",#a,0\n#", "g[250]=\"AB\",#a,0\ng[250]=#41420a00\n")]
#[case(
    "D\nM9=-.1e3\n+2",
    "M8[#2000000000000008]=-100.\nM8[#2000000000000010]=-100.\nM8[#2000000000000018]=-100.\n"
)]
#[case("rG=3\nrO=0\n$9=1", "g[19]=254\ng[10]=6917529027641081856\n$9=0\n")]
#[case(
    "bxw104\nt106\nD\nbr0\nB",
    "  0000000000000104 t-wx\n  2000000000000000 -r--\n"
)]
#[case(
    "rq\nwhat is this",
    "Eh? Sorry, I don't understand `rq'. (Type h for help)\nEh? Sorry, I don't understand `what is t...'. (Type h for help)\n"
)]
#[case("l0z", "Syntax error; I'm ignoring `z'!\nl[0]=1\n")]
fn commands_are_answered(#[case] commands: &str, #[case] expected: &str) {
    assert_eq!(answers(commands), expected);
}

#[rstest]
#[case(
    "bx108\nc\nc",
    "2. 0000000000000108: 25020201 (SUBI) $2=l[2] = 2 - 1 = 1"
)]
#[case("D\nbw4\nc", "(STOI) M8[#2000000000000000] = 3")]
#[case("rI=4\nc", "(PBPB) 2>0?  Yes, -> #104")]
// Knuth's simulator does not heed this option as its manual describes it.
#[case("-e80\nc", "(DIVI) $2=l[2] = 0 / 0 = 0, rR=0, rA=#00080")]
fn the_last_instruction_traced(#[case] commands: &str, #[case] expected: &str) {
    let answers = answers(commands);
    let last = answers
        .lines()
        .rfind(|line| line.contains(". 0000000000000"))
        .unwrap();
    assert!(last.ends_with(expected), "{answers}");
}

/// Knuth's simulator counts every run.
#[test]
fn a_count_says_when_it_is_incomplete() {
    let source = " LOC #100\nMain SETML $2,1\n1H SUB $2,$2,8; LDO $3,$2,0; JMP 1B";
    let text = Job::default().run(source).text();
    assert!(
        text.contains("+ 0000000000000108: 8d030200 (LDOI) privileged"),
        "{text}"
    );
}
