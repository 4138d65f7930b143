use crate::formats::{SAMPLE, inputs};
use crate::{lines, object, words};
use fastrand::Rng;
use oldiron_p32w_isa::{ROWS, disassemble};
use oldiron_p32w_tools::{
    Executable, Format, LinkOptions, archive, assemble_flat, assemble_object, link,
};

#[test]
fn disassembly_assembles_to_the_same_words() {
    let mut random = Rng::with_seed(1);
    let (mut expected, mut source) = (Vec::new(), String::new());
    for _ in 0..30_000 {
        let row = random.choice(ROWS).unwrap();
        let kept = if random.u8(..) < 8 {
            !0
        } else {
            !row.format.zero_mask()
        };
        let pair = [
            u32::from(row.opcode) << 24 | random.u32(..1 << 24) & kept,
            random.u32(..),
        ];
        let line = disassemble(4 * expected.len() as u32, pair[0], pair[1]);
        expected.extend(&pair[..line.length as usize / 4]);
        source += &(line.text + "\n");
    }
    assert!(words(&assemble_flat("t.s", source.as_bytes()).unwrap()) == expected);
}

/// The order of selection, by sweeping as the format's description says. Each module defines one
/// name and needs two.
fn sweep(modules: &[[u8; 3]]) -> Vec<usize> {
    let mut chosen = vec![0];
    loop {
        let before = chosen.len();
        for (number, module) in modules.iter().enumerate() {
            let needed = chosen
                .iter()
                .any(|&each| modules[each][1..].contains(&module[0]));
            if needed && chosen.iter().all(|&each| modules[each][0] != module[0]) {
                chosen.push(number);
            }
        }
        if chosen.len() == before {
            return chosen;
        }
    }
}

#[test]
fn members_are_taken_in_sweep_order() {
    let mut random = Rng::with_seed(2);
    for _ in 0..200 {
        let mut defined: Vec<u8> = (0..20).map(|number| number % 12).collect();
        random.shuffle(&mut defined);
        let modules: Vec<_> = defined
            .iter()
            .map(|&name| [name, random.u8(..12), random.u8(..12)])
            .collect();
        let names: Vec<_> = (0..20).map(|number| format!("{number:02}.o")).collect();
        let files = (0..).zip(&modules).map(|(number, [own, first, second])| {
            let source = format!(".global s{own} | s{own}: .word {number}, s{first}, s{second}");
            (names[number].as_str(), object(&source))
        });
        let files: Vec<_> = files.collect();
        let [first, second] = [1..10, 10..20].map(|part| archive(&inputs(&files[part])).unwrap());
        let command = [("1.a", first), files[0].clone(), ("2.a", second)];
        let options = LinkOptions {
            format: Format::Bin,
            ..LinkOptions::default()
        };
        let image = words(&link(&inputs(&command), &options).unwrap().bytes);
        let order: Vec<_> = image
            .iter()
            .step_by(3)
            .map(|&number| number as usize)
            .collect();
        assert_eq!(order, sweep(&modules));
    }
}

fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let (place, other) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
        match random.u8(..8) {
            0 => bytes.truncate(place + 1),
            1..4 => bytes[place] = bytes[other],
            _ => bytes[place] = random.u8(..),
        }
    }
    bytes
}

#[test]
fn damage_is_reported_by_file_name() {
    let mut random = Rng::with_seed(3);
    let library = archive(&inputs(&[("p.o", object(".global puts | puts: ret"))])).unwrap();
    let files = [("a.o", object(SAMPLE)), ("lib.a", library)];
    let program = link(&inputs(&files), &LinkOptions::default())
        .unwrap()
        .bytes;
    for _ in 0..5000 {
        if let Err(error) = assemble_object("t.s", &mutated(&lines(SAMPLE), &mut random)) {
            assert!(error.to_string().starts_with("t.s:"), "{error}");
        }
        let mut damaged = files.clone();
        let which = random.usize(..2);
        damaged[which].1 = mutated(&files[which].1, &mut random);
        if let Err(error) = link(&inputs(&damaged), &LinkOptions::default()) {
            let message = format!("{error:#}");
            let named = ["a.o", "lib.a", "entry symbol"]
                .iter()
                .any(|name| message.contains(name));
            assert!(named, "{message}");
        }
        let damaged = mutated(&program, &mut random);
        assert!(Executable::parse(&damaged).is_err() || damaged.len() >= 32);
    }
}
