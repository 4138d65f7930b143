use super::{Ending::*, *};
use rstest::rstest;

type Unix = fn(&str, &[u8]) -> Output;

const LIMIT: u64 = 20_000_000;

fn pdp11(script: &str, stdin: &[u8]) -> Output {
    let guest = Guest::pdp11("sh").args(["-c", script]).stdin(stdin);
    let guest = guest.file("notes/a", "given\n").limit(LIMIT);
    guest.run().unwrap()
}

fn p32w(script: &str, stdin: &[u8]) -> Output {
    let guest = Guest::p32w(script).stdin(stdin);
    let guest = guest.file("notes/a", "given\n").limit(LIMIT);
    guest.run().unwrap()
}

fn rom(source: &str) -> Guest<P32w> {
    Guest::p32w_rom(oldiron_p32w_tools::assemble_flat("rom.s", source.as_bytes()).unwrap())
}

fn mmixal(body: &str) -> Guest<Mmix> {
    Guest::mmixal(format!(" LOC #100\nMain {body}\n")).unwrap()
}

#[rstest]
#[case("echo out; echo err >&2; exit 3", "out\n", "err\n", Exited(3))]
#[case("cat notes/a /notes/a", "given\ngiven\n", "", Exited(0))]
#[case("sleep 100; echo woken", "woken\n", "", Exited(0))]
#[case("echo kept; while :; do :; done", "kept\n", "", LimitReached)]
fn a_script_gives_its_streams_and_its_ending(
    #[values(pdp11, p32w)] run: Unix,
    #[case] script: &str,
    #[case] stdout: &str,
    #[case] stderr: &str,
    #[case] ending: Ending,
) {
    let output = run(script, b"");
    assert_eq!(
        (&*output.text(), &*output.stderr),
        (stdout, stderr.as_bytes())
    );
    assert_eq!(output.ending, ending);
}

#[rstest]
fn every_byte_passes_and_a_run_repeats(#[values(pdp11, p32w)] run: Unix) {
    let bytes = Vec::from_iter((0..=255).cycle().take(100_000));
    let output = run("cat", &bytes);
    assert!(output.stdout == bytes);
    assert!(output == run("cat", &bytes));
}

#[rstest]
#[case::exit(&[0o012700, 7, 0o104401], Exited(7))]
#[case::pause(&[0o104435], Stuck)]
#[case::emt(&[0o104000], Fault("killed by SIGEMT".into()))]
fn a_pdp11_program_leaves_its_root_alone(#[case] text: &[u16], #[case] ending: Ending) {
    let header = [0o407, 2 * text.len() as u16, 0, 0, 0, 0, 0, 1];
    let program = Vec::from_iter(
        header
            .iter()
            .chain(text)
            .flat_map(|word| word.to_le_bytes()),
    );
    let root = tempfile::tempdir().unwrap();
    let guest = Guest::pdp11("/a.out")
        .file("a.out", program)
        .root("v7", root.path());
    assert_eq!(guest.run().unwrap().ending, ending);
    assert_eq!(root.path().read_dir().unwrap().count(), 0);
}

#[rstest]
#[case("li r1, 42\nhalt", Exited(42))]
#[case("again: jmp again", LimitReached)]
#[case("wait", Stuck)]
#[case("syscall", Fault("SYSCALL".into()))]
fn a_rom_ends(#[case] source: &str, #[case] ending: Ending) {
    assert_eq!(rom(source).limit(10_000).run().unwrap().ending, ending);
}

#[rstest]
#[case("SET $255,42; TRAP 0,Halt,0", "", Exited(42))]
#[case("LDO $255,$1,8; TRAP 0,Fputs,StdOut; TRAP 0,Halt,0", "word", Exited(4))]
#[case("JMP Main", "", LimitReached)]
fn an_mmix_program_ends(#[case] body: &str, #[case] stdout: &str, #[case] ending: Ending) {
    let output = mmixal(body).args(["word"]).limit(1000).run().unwrap();
    assert_eq!((&*output.text(), &output.ending), (stdout, &ending));
}

#[test]
fn an_mmix_fault_is_named() {
    let output = mmixal("SYNC 5").run().unwrap();
    assert_eq!(output.ending, Fault("privileged instruction".into()));
}

#[test]
fn an_mmix_program_reads_its_input_and_its_files() {
    let body = "GETA $255,Open; TRAP 0,Fopen,3
 GETA $255,Line; TRAP 0,Fgets,3; SET $255,#800; TRAP 0,Fputs,StdErr
 GETA $255,Line; TRAP 0,Fgets,StdIn; SET $255,#800; TRAP 0,Fputs,StdOut
 TRAP 0,Halt,0
Name BYTE \"data\",0
Open OCTA Name,TextRead
Line OCTA #800,80";
    let guest = mmixal(body).stdin("typed\nmore").file("data", "filed\n");
    let output = guest.run().unwrap();
    assert_eq!(
        (&*output.text(), &*output.stderr),
        ("typed\n", &b"filed\n"[..])
    );
}

#[rstest]
#[case(Guest::pdp11("absent").run(), "absent: no such program")]
#[case(Guest::pdp11("sh").root("v99", "/").run(), "v99")]
#[case(Guest::p32w_rom(vec![0; 2 << 20]).run(), "at most 1 MiB")]
#[case(rom("halt").file("a", "").run(), "has no files")]
#[case(Guest::mmix("text").run(), "cannot load the program")]
#[case(Guest::mmixal("Main NONSENSE").and_then(|guest| guest.run()), "program.mms:1")]
fn a_guest_that_cannot_start_is_an_error(
    #[case] result: anyhow::Result<Output>,
    #[case] cause: &str,
) {
    let message = format!("{:#}", result.unwrap_err());
    assert!(message.contains(cause), "{message}");
}
