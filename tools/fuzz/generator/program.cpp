// The fixed text around a program's own items.
#include "tools/fuzz/generator/program.h"

#include "ir/support/format.h"
#include "tools/fuzz/generator/pieces.h"

namespace umber::fuzz {
namespace {

constexpr const char* kPrelude = R"(
/// `make` gives a value for any seed, and `digest` depends on all of a value.
trait Value: Copy + PartialEq {
    const TAG: u32;
    fn make(seed: u32) -> Self;
    fn digest(self) -> u32;
    fn blend(self, other: Self) -> Self { if other.digest() & 2 == 0 { self } else { other } }
}
fn stir(a: u32, b: u32) -> u32 { (a * 0x9e3779b1).rotate_left(13) + b }
macro_rules! scalars {
    ($($name:ident)*, |$seed:ident| $make:expr, |$value:ident| $digest:expr) => { $(
        impl Value for $name {
            const TAG: u32 = 1;
            fn make($seed: u32) -> Self { $make as $name }
            fn digest(self) -> u32 { let $value = self; $digest as u32 }
        }
    )* };
}
scalars!(u8 i8 u16 i16 u32 i32, |seed| seed, |value| value);
scalars!(u64 i64, |seed| seed as i32 as i64 * 0x1234567, |value| value + (value >> 32) * 3);
scalars!(f32 f64, |seed| seed as i8 as f32 * 0.125, |value| (value * 8.0) as i32);
scalars!(bool, |seed| seed & 4 == 0, |value| value);
impl<T: Value, const N: usize> Value for [T; N] {
    const TAG: u32 = T::TAG * 3 + N as u32;
    fn make(seed: u32) -> Self {
        let mut items = [T::make(seed); N];
        for index in 1..N { items[index] = T::make(stir(seed, index as u32)); }
        items
    }
    fn digest(self) -> u32 { digest_all(&self) }
}
impl<A: Value, B: Value> Value for (A, B) {
    const TAG: u32 = A::TAG * 5 + B::TAG;
    fn make(seed: u32) -> Self { (A::make(seed), B::make(stir(seed, 1))) }
    fn digest(self) -> u32 { stir(self.0.digest(), self.1.digest()) }
    fn blend(self, other: Self) -> Self { (self.0, other.1) }
}
impl<T: Value> Value for Option<T> {
    const TAG: u32 = T::TAG + 7;
    fn make(seed: u32) -> Self { if seed % 5 == 2 { None } else { Some(T::make(seed)) } }
    fn digest(self) -> u32 { match self { Some(value) => value.digest() + 1, None => 77 } }
}
impl<T: Value, E: Value> Value for Result<T, E> {
    const TAG: u32 = T::TAG * 11 + E::TAG;
    fn make(seed: u32) -> Self { if seed % 7 < 5 { Ok(T::make(seed)) } else { Err(E::make(seed)) } }
    fn digest(self) -> u32 { match self { Ok(value) => value.digest(), Err(error) => !error.digest() } }
}
fn digest_all<T: Value>(items: &[T]) -> u32 {
    let mut digest = 1;
    for item in items { digest = stir(digest, item.digest()); }
    digest
}
fn wrap<T>(items: &[T], index: u32) -> usize { (index % items.len() as u32) as usize }
fn tail<T>(items: &[T], from: u32) -> &[T] { &items[wrap(items, from)..] }
fn tail_mut<T>(items: &mut [T], from: u32) -> &mut [T] { let from = wrap(items, from); &mut items[from..] }
fn head<T>(items: &[T], to: u32) -> &[T] { items.split_at(wrap(items, to) + 1).0 }
fn head_mut<T>(items: &mut [T], to: u32) -> &mut [T] { let to = wrap(items, to); &mut items[..=to] }
fn find<T: Value>(items: &[T], key: u32) -> Option<&T> {
    for item in items { if item.digest() % 3 == key % 3 { return Some(item); } }
    None
}
fn compose<A, B, C>(mut first: impl FnMut(A) -> B, mut second: impl FnMut(B) -> C) -> impl FnMut(A) -> C {
    move |argument| second(first(argument))
}
/// A closure held in a struct.
struct Steps<T, F> { state: T, left: u32, advance: F }
impl<T: Copy, F: FnMut(T) -> T> Iterator for Steps<T, F> {
    type Item = T;
    fn next(&mut self) -> Option<T> {
        self.left = self.left.checked_sub(1)?;
        self.state = (self.advance)(self.state);
        Some(self.state)
    }
}
/// Views held in a struct, and returned from a method.
struct Cursor<'a, T> { items: &'a mut [T], at: u32 }
impl<'a, T> Cursor<'a, T> {
    fn step(&mut self, by: u32) -> &mut T {
        self.at += by;
        let index = wrap(self.items, self.at);
        &mut self.items[index]
    }
}
)";

/// The assertion compares the evaluator of constants with the interpreter.
constexpr const char* kRustKernel = R"(
const FIRST: u32 = check(0x9e3779b9, &[0x9e3779b9, 7, 0xfffffff3, 0x12345678, 200], &mut [0; 3]);

#[compute(16)]
fn kernel(#[local_index] id: u32, inputs: &[u32], output: &mut [u32]) {
    let trace = check(inputs[id], &inputs[..5], &mut output[id * 4 + 1..][..3]);
    assert!(id != 0 || trace == FIRST, "the constant has another value");
    output[id * 4] = trace;
}
)";

/// Each invocation digests its neighbour's records, so they must really pass through memory.
constexpr const char* kUmberKernel = R"(
macro_rules! vectors {
    ($length:literal, $($part:ident)*) => {
        impl<T: Value + Scalar> Value for vec<T, $length> {
            const TAG: u32 = $length;
            fn make(seed: u32) -> Self { Self::from_fn(|index| T::make(stir(seed, index))) }
            fn digest(self) -> u32 { let mut digest = 0; $(digest = stir(digest, self.$part.digest());)* digest }
        }
    };
}
vectors!(2, x y);
vectors!(3, x y z);
vectors!(4, x y z w);

#[compute(16)]
fn kernel(#[local_index] id: u32, inputs: &[u32], output: &mut [u32], stored: &mut [Stored; 16]) {
    shared tile: [Shared; 16];
    stored[id ^ 1] = Value::make(inputs[id]);
    tile[id ^ 2] = Value::make(!inputs[id]);
    barrier();
    let trace = check(inputs[id], &inputs[..5], &mut output[id * 4 + 1..][..3], &mut stored[id], &mut tile[id]);
    barrier();
    output[id * 4] = stir(stir(trace, stored[id ^ 4].digest()), tile[id ^ 8].digest());
}
)";

constexpr const char* kRustHarness = R"(
fn show(check: fn(u32, &[u32], &mut [u32]) -> u32) {
    for input in INPUTS {
        let mut words = [0; 4];
        words[0] = check(input, &INPUTS[..5], &mut words[1..]);
        for word in words { std::io::Write::write_all(&mut std::io::stdout(), &word.to_le_bytes()).unwrap(); }
    }
}
)";

static_assert(kInputs.size() == 16 && kWordsPerInput == 4, "the texts above spell these out");

}  // namespace

std::string umber_source(const Program& program) {
    return plain_text(program.items) + (program.is_rust ? kRustKernel : kUmberKernel) + kPrelude;
}

std::string rust_source(std::span<const Program> programs) {
    std::string source = format("{}{}const INPUTS: [u32; {}] = [", kPrelude, kRustHarness, kInputs.size());
    for (const uint32_t input : kInputs) source += format("{}, ", input);
    source += "];\n";
    std::string calls;
    for (const Program& program : programs) {
        source += format("mod seed_{} {{\nuse super::*;\n{}}}\n", program.seed, plain_text(program.items));
        calls += format("show(seed_{}::check);\n", program.seed);
    }
    return source + format("fn main() {{\n{}}}\n", calls);
}

}  // namespace umber::fuzz
