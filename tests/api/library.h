// A small shader library in memory, with something of each kind that an instantiation could depend on.
#pragma once

#include <map>
#include <umber/umber.hpp>

namespace api_test {

using Files = std::map<std::string, std::string>;

inline const Files kLibrary{{"main.umb", R"(
mod util;
use util::Combine;
use ops::Sum;

#[option] const SCALE: u32 = 2;
#[option] const WIDTH: u32 = 4;
#[option] const EXTRA: bool = false;
#[spec(0)] const BIAS: u32 = 1;

#[cfg(EXTRA)] mod extra;
#[cfg(EXTRA)] use extra::last;
#[cfg(not(EXTRA))] fn last(x: u32) -> u32 { x }

pub struct Row { cells: [u32; WIDTH] }

#[compute(1)]
fn scale(rows: &mut [Row]) {
    for i in 0..WIDTH { rows[0].cells[i] = last(util::twice!(rows[1].cells[i]) * SCALE + BIAS); }
}

#[compute(1)]
fn fold<C: Combine, const N: u32>(values: &[u32], out: &mut u32) {
    *out = (0..N).map(|i| values[i]).fold(values[N], |a, b| C::combine(a, b));
}

impl Combine for Sum {
    fn combine(a: u32, b: u32) -> u32 { ops::add(a, b) }
}
)"},
                            {"util.umb", R"(
pub trait Combine { fn combine(a: u32, b: u32) -> u32; }
macro_rules! twice { ($x:expr) => { $x + $x }; }
pub(crate) use twice;
)"},
                            {"extra.umb", "pub fn last(x: u32) -> u32 { x ^ 0x55 }"},
                            {"packages/ops.umb", R"(
#[option] pub const CARRY: u32 = 0;
pub struct Sum;
pub fn add<T: std::ops::Add<Output = T> + From<u32>>(a: T, b: T) -> T { a + b + T::from(CARRY) }
)"},
                            {"packages/late.umb", "pub fn least(a: u32, b: u32) -> u32 { a.min(b) }"}};

inline constexpr const char* kSnippet =
    "struct Least; impl Combine for Least { fn combine(a: u32, b: u32) -> u32 { late::least(a, b) } }";

/// `files` must outlive the options.
inline umber::Options reading(const Files& files) {
    return umber::Options().include_folder("packages").read_file([&files](const std::string& path) {
        const auto found = files.find(path);
        return found != files.end() ? std::optional(found->second) : std::nullopt;
    });
}

inline constexpr unsigned kVariantCount = 24;

/// Each gives other bytes.
inline umber::Options variant(unsigned index) {
    umber::Options options = reading(kLibrary);
    const std::string number = std::to_string(index + 3);
    switch (index % 8) {
        case 0: return options.entry("scale").define("SCALE", number);
        case 1: return options.entry("scale").define("WIDTH", number);
        case 2: return options.entry("scale").define("EXTRA").define("SCALE", number);
        case 3: return options.entry("scale").define("BIAS", number).flag(UMBER_FLAG_DEBUG_INFO);
        case 4: return options.entry("fold<Sum, 4>").define("CARRY", number).checks(UMBER_CHECKS_DEBUG);
        case 5: return options.entry("fold<Least, " + number + ">").snippet("mine.umb", kSnippet);
        case 6: return options.entry("fold<Sum, " + number + ">").target(UMBER_TARGET_HLSL);
        default: return options.entry("scale").define("SCALE", "WIDTH + " + number).target(UMBER_TARGET_MSL);
    }
}

}  // namespace api_test
