//! The macros that GCC predefines to describe a machine, and the built-in functions that are macros.
use oldiron_c_ir::{ByteOrder, FloatFormat, Layout, Type};

const COMMON: &str = "\
#define __CHAR_BIT__ 8
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_DOUBLE__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __WCHAR_TYPE__ int
#define __builtin_expect(value, likely) ((long)(value))
#define __builtin_offsetof(type, member) ((__SIZE_TYPE__)&((type *)0)->member)
#define __builtin_prefetch(...) ((void)(__VA_ARGS__))
#define __builtin_trap __builtin_abort
#define __builtin_unreachable __builtin_abort
#define __builtin_va_list __typeof__(char *)
#define __builtin_va_copy(to, from) ((void)((to) = (from)))
#define __builtin_va_end(list) ((void)(list))
";

const IEEE: &str = "\
#define __builtin_inf() (1e308 * 10)
#define __builtin_huge_val __builtin_inf
#define __builtin_nan(payload) (0.0 / 0.0)
";

/// Each counts as well in a wider type.
const COUNTS: [&str; 4] = ["ctz", "ffs", "parity", "popcount"];

pub fn macros(layout: &Layout) -> String {
    let mut text = COMMON.to_owned();
    let mut define =
        |parts: &[&str]| text.extend(["#define __"].iter().chain(parts).chain(&["\n"]).copied());
    let ranks = [
        (Some(layout.int), "INT", "int", ""),
        (Some(layout.long), "LONG", "long", "L"),
        (layout.long_long, "LONG_LONG", "long long", "LL"),
    ];
    for (ty, name, _, suffix) in ranks {
        if let Some(ty) = ty {
            let most = (i64::MAX >> (64 - ty.bits())).to_string();
            define(&[name, "_MAX__ ", &most, suffix]);
            define(&["SIZEOF_", name, "__ ", &ty.size().to_string()]);
        }
    }
    let spelled = |size| {
        let rank = ranks
            .iter()
            .find(|rank| rank.0.map(Type::size) == Some(size));
        rank.map(|rank| rank.2)
    };
    let types = [
        ("INT8", "UINT8", Some("char")),
        ("INT16", "UINT16", Some("short")),
        ("INT32", "UINT32", spelled(4)),
        ("INT64", "UINT64", spelled(8)),
        ("INTPTR", "UINTPTR", spelled(layout.pointer.size())),
        ("PTRDIFF", "SIZE", spelled(layout.pointer.size())),
    ];
    for (signed, unsigned, spelling) in types {
        if let Some(spelling) = spelling {
            define(&[signed, "_TYPE__ signed ", spelling]);
            define(&[unsigned, "_TYPE__ unsigned ", spelling]);
        }
    }
    define(&["SIZEOF_POINTER__ ", &layout.pointer.size().to_string()]);
    define(&["SIZEOF_FLOAT__ ", &layout.float.size().to_string()]);
    let order = match layout.byte_order {
        ByteOrder::Little => "1234",
        ByteOrder::Big => "4321",
        ByteOrder::Pdp => "3412",
    };
    define(&["BYTE_ORDER__ ", order]);
    for count in COUNTS.iter().filter(|_| layout.long_long.is_some()) {
        define(&[
            "builtin_",
            count,
            "(n) __builtin_",
            count,
            "ll((unsigned)(n))",
        ]);
        define(&[
            "builtin_",
            count,
            "l(n) __builtin_",
            count,
            "ll((unsigned long)(n))",
        ]);
    }
    if layout.float_format == FloatFormat::Ieee {
        text += IEEE;
    }
    text
}
