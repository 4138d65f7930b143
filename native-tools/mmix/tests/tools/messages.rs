use crate::messages;
use rstest::rstest;

#[test]
fn points_at_the_blank() {
    let expected = "t.mms:1: error: this blank ends the operands, so '+1' is a comment; \
                    write the operands with no space between them\n  Main SET $2,5 +1\n               ^";
    assert_eq!(messages("Main SET $2,5 +1", false), expected);
}

#[rstest]
#[case(" ADD $1, $2, $3", "error: this blank")]
#[case(" ADD $1 ,$2 ,$3", "error: this blank")]
#[case(" ADD $1 $2 $3", "this blank")]
#[case(" SET $2,5 + 1 % six", "error: this blank")]
#[case(" SET $2,5+ 1", "error: this blank")]
#[case(" SET $2,5 * x", "error: this blank")]
#[case(" SET $2,( 5)", "error: this blank")]
#[case(" LDO $1,$2 ,8", "error: this blank")]
#[case(" BYTE \"hi\" , #a , 0", "error: this blank")]
#[case(" SET $2,5 +1   load six", "warning: this blank")]
#[case(" SET $2,5    +1", "warning: this blank")]
#[case("ADD $1,$2,$3", "error: a word at the start of a line is a label")]
#[case(" SWYM 0;SWYM", "error: a word after ';' is a label")]
#[case(" loop ADD $1,$2,$3", "it must have no blank before it")]
#[case(" add $1,$2,$3", "write it in capitals: 'ADD'")]
#[case(" ADDI $1,$2,3", "write 'ADD'")]
#[case(" SWYM ; do nothing", "a comment starts with %")]
#[case(" DATA", "mmixal -c")]
#[case("loop: JMP loop", "take the colon off the label 'loop:'")]
#[case(
    "Loop JMP loop",
    "t.mms:2: error: the symbol 'loop' is never defined; case matters"
)]
#[case("loop", "warning: 'loop' is ignored")]
#[case(" JMP 3F", "no label 3H follows")]
#[case("3H JMP 3H", "referred to as 2B or 2F")]
#[case(" SET $1,0x10", "hexadecimal is written #ff")]
#[case(" SET $1,later | later IS 1", "'later' is not defined above this line")]
#[case(" TRAP 0,Fputs,Stdout", "did you mean 'StdOut'?")]
#[case("y: IS $1 |  SET y,1", "take the colon off the label 'y:'")]
#[case(" JMP later+4 | later SWYM", "can only stand alone")]
#[case(" JMP r | r IS $1", "turns out to be a register")]
#[case(" SET $1,$2*2", "a register allows only")]
#[case(" SET $1,'\\n'", "a newline is #a")]
#[case(" BYTE \u{201C}hi\u{201D}", "curly quote")]
#[case(" SET\u{A0}$1,2", "no-break space")]
#[case(
    " SET $1,-1",
    "warning: -1 is outside 0 to 65535, and becomes 65535; for a negative"
)]
#[case(" ADD $1,2,$3", "warning: a register belongs here")]
#[case(" ADD $1,$2", "'ADD' takes $X,$Y,$Z or $X,$Y,Z")]
#[case(" LDO $1,Data_Segment", "put GREG @ just before the data")]
#[case(" BZ $1,@+#40000", "too far")]
#[case(
    " BZ $1,far |  LOC @+#40000 | far SWYM",
    "t.mms:2: error: the target is too far"
)]
#[case("x IS 6", "'x' is already defined")]
#[case(" BSPEC 1; SWYM", "between BSPEC and ESPEC")]
#[case(
    " BSPEC 1; TETRA 0; ESPEC ; LOC @+8; SWYM",
    "loaded at the wrong address"
)]
#[case(" LOCAL $254; GREG", "LOCAL keeps $254 local")]
#[case(&" GREG 0;".repeat(223), "only 222 registers")]
#[case(&format!(" OCTA {}", "(".repeat(100_000)), "nested")]
#[case(&format!("{} IS 1", "n".repeat(1000)), "998 characters")]
fn explains(#[case] source: &str, #[case] message: &str) {
    let found = messages(&format!("x IS 5;Main SWYM | {source}"), false);
    assert!(
        found.contains(message) && found.matches("t.mms:").count() == 1,
        "{found}"
    );
}

#[rstest]
#[case(" SET $2,5 five")]
#[case(" SET $2,5 % +1")]
#[case(" SET $2,5 // 2")]
#[case(" SET $2,5 * a remark")]
#[case(" SET $2,5 - x is the limit")]
#[case(" SET $2,5   -1 means none")]
#[case(" SET $2,5 (+1)")]
#[case(" SET $2,5 -> x")]
#[case(" SET $2,5 <- x")]
#[case(" SET $2,5 -- x")]
#[case(" SET $2,5 * x<-x+1")]
#[case(" SET $2,',' a comma")]
#[case(" SWYM %, and so on")]
#[case("  * ADD $1, $2, $3")]
fn leaves_comments_alone(#[case] source: &str) {
    assert_eq!(messages(&format!("x IS 5;Main SWYM | {source}"), false), "");
}

#[rstest]
#[case("", "t.mms: error: the symbol 'Main' is never defined")]
#[case("main SWYM", "did you mean 'main'?")]
#[case("Main ADD $1, $2, $3 |  JMP Main", "this blank")]
fn needs_main(#[case] source: &str, #[case] message: &str) {
    let found = messages(source, false);
    assert!(
        found.contains(message) && found.matches("t.mms:").count() == 1,
        "{found}"
    );
}

#[rstest]
#[case(" GREG @", "an object has no GREG")]
#[case(" LOC #100", "only move forward")]
#[case(" LOC @+4000000000", "past 64 MB")]
#[case(" BSS ; BYTE 0", "BSS holds only space")]
#[case(" JMP L:1", "'L:1' is never defined")]
#[case("x SETL $1,x", "only the linker knows")]
#[case(" STO $255,x", "$255 is needed")]
#[case("x IS $1; GLOBAL x", "a register cannot be GLOBAL")]
#[case("x COMMON 8 | x SWYM", "already defined")]
#[case(" BZ $1,x; LOC @+#40000 | x SWYM", "too far")]
#[case(" ALIGN 16", "1, 2, 4 or 8")]
fn refuses_in_an_object(#[case] source: &str, #[case] message: &str) {
    let found = messages(source, true);
    assert!(found.contains(message), "{found}");
}
