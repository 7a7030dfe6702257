// The trees of correct programs, and of macros' expansions.
#include <cmath>
#include <limits>

#include "tests/unit/syntax/cases.h"

namespace umber::syntax {
namespace {

TEST(Grammar, Literals) {
    check_bodies({
        {"[0, 1_000, 0xff_u8, 0b101, 0o17i64, 0x1f32, 0x1e+3]", "[0 1000 255u8 5 15i64 7986 (+ 30 3)]"},
        {"[18446744073709551615, 007]", "[18446744073709551615 7]"},
        {"[1., 1.5, 1e3, 2.5E-1, 1_0.2_5, 1f32, 1.0_f64, 1e1f16]", "[1.0 1.5 1000.0 0.25 10.25 1.0f32 1.0f64 10.0f16]"},
        {R"([b'a', b'\n', b'\xff', b'\'', true])", "[97u8 10u8 255u8 39u8 true]"},
        {R"(["a\"b\x41\u{e9}", r#"c"\n"#, "d\
            e"])",
         R"(["a"bAé" "c"\n" "de"])"},
        {"t.0.1", "(.1 (.0 t))"},
        {"t.0.max(1.0)", "(.max() (.0 t) 1.0)"},
        {"1.max(2)", "(.max() 1 2)"},
        {"1.exp() + 1.f()", "(+ (.exp() 1) (.f() 1))"},
        {"[1..2, 1.0..2., 1..=2]", "[(1..2) (1.0..2.0) (1..=2)]"},
    });
}

TEST(Grammar, FloatsAreRoundedOnceFromTheirDigits) {
    const auto single = [](const std::string& digits) {
        Session session;
        session.file("const X: f32 = " + digits + ";");
        return session.tree->items[0]->as<ast::ConstItem>().value->as<ast::FloatExpr>().single;
    };
    // Just above a tie between two floats, but exactly on it as a double.
    EXPECT_EQ(single("1.000000059604644775390625000001"), std::nextafter(1.0F, 2.0F));
    EXPECT_EQ(single("1e-45"), std::numeric_limits<float>::denorm_min());
    EXPECT_EQ(single("3.4028235e38"), std::numeric_limits<float>::max());
    EXPECT_EQ(single("1e39"), INFINITY);
    EXPECT_EQ(single("0.001e42"), INFINITY);
    EXPECT_EQ(single("1000e-60"), 0.0F);
    EXPECT_EQ(single("1e-999"), 0.0F);
}

TEST(Grammar, Names) {
    check_bodies({
        {"r#match + größe + Δt + 長さ + _x", "(+ (+ (+ (+ match größe) Δt) 長さ) _x)"},
        {"let shared = export; shared = union; export(and, or)",
         "(let shared export) (= shared union); (call export and or)"},
        {"a /* b /* c */ \" */ + // d\n e", "(+ a e)"},
    });
}

TEST(Grammar, Precedence) {
    check_bodies({
        {"a = b || c && d == e | f ^ g & h << i + j * k as u32",
         "(= a (|| b (&& c (== d (| e (^ f (& g (<< h (+ i (* j (as k u32)))))))))))"},
        {"a * b + c << d & e ^ f | g < h && i || j", "(|| (&& (< (| (^ (& (<< (+ (* a b) c) d) e) f) g) h) i) j)"},
        {"a - b - c / d % e", "(- (- a b) (% (/ c d) e))"},
        {"a = b += c >>= d", "(= a (+= b (>>= c d)))"},
        {"-a.b()? as f32 as u8", "(as (as (- (try (.b() a))) f32) u8)"},
        {"!*&&mut a[0]", "(! (* (& (&mut (index a 0)))))"},
        {"a--b - -c", "(- (- a (- b)) (- c))"},
        {"x = a + 1..b || c", "(= x ((+ a 1)..(|| b c)))"},
        {"[.., a.., ..b, ..=c]", "[(..) (a..) (..b) (..=c)]"},
        {"(a < b) == c", "(== (paren (< a b)) c)"},
        {"S { a: x? - 1, b: y? }", "S{a:(- (try x) 1) b:(try y)}"},
        {"return a + b", "(return (+ a b))"},
    });
}

TEST(Grammar, AngleBrackets) {
    check_bodies({
        {"f::<A<B<C>>>(x).g::<3, -1, { N }>()", "(.g<const 3, const (- 1), const {N}>() (call f<A<B<C>>> x))"},
        {"let a: A<B<C>>= b; let c: D<E>= d;", "(let a:A<B<C>> b) (let c:D<E> d)"},
        {"<T as A<U>>::f(<<T>::B as C>::D, <[u8]>::g)", "(call <T as A<U>>::f <<T>::B as C>::D <[u8]>::g)"},
        {"f::<N * 2, (N + 1) / M, (A, B), N, 'a>()",
         "(call f<const (* N 2), const (/ (paren (+ N 1)) M), (tuple A B), N>)"},
        {"x as u32 < y", "(< (as x u32) y)"},
        {"a as u32 << 2", "(<< (as a u32) 2)"},
        {"x as T < y && z", "(&& (< (as x T) y) z)"},
        {"x as vec<f32, 3> * y", "(* (as x vec<f32, const 3>) y)"},
        {"f(a < b, c > (d), e < g >> (h))", "(call f (< a b) (> c (paren d)) (< e (>> g (paren h))))"},
    });
}

TEST(Grammar, Composites) {
    check_bodies({
        {"((), (a), (a,), (a, b,))", "(tuple (tuple) (paren a) (tuple a) (tuple a b))"},
        {"[[], [a,], [a; N * 2]]", "[[] [a] [a; (* N 2)]]"},
        {"S::<T> { a, 0: b, #[cfg(X)] c: 1, ..d }", "S<T>{a:a 0:b #[cfg X]c:1 ..d}"},
        {"(a, _, ..) = b; S { a, .. } = c", "(= (tuple a _ (..)) b); (= S{a:a ..} c)"},
        {"f(#[cfg(X)] a + b, c)(d)", "(call (call f #[cfg X](+ a b) c) d)"},
        {"(s.f)(1) + t.0(2)", "(+ (call (paren (.f s)) 1) (call (.0 t) 2))"},
        {"f(|| a, |x, &(y, z): T| x + 1, move |_| -> u8 { 1 })",
         "(call f (|| a) (|x (& (tuple y z)):T| (+ x 1)) (move |_| -> u8 {1}))"},
        {"|a||b| a | b", "(|a| (|b| (| a b)))"},
    });
}

TEST(Grammar, ControlFlow) {
    check_bodies({
        {"if a { b } else if c { d } else { e }", "(if a {b} elif c {d} else {e})"},
        {"if a == S { b }", "(if (== a S) {b})"},
        {"if f(S { a: 1 }) {}", "(if (call f S{a:1}) {})"},
        {"if let A(x) = y && x > 0 && let true = z {}", "(if (&& (&& (let (A x) y) (> x 0)) (let true z)) {})"},
        {"'a: while let 1 | 2 = x { continue 'a }", "(while 'a (let (or 1 2) x) {(continue 'a)})"},
        {"#[unroll] 'a: for i in 0.. { break 'a; }", "#[unroll](for 'a i (0..) {(break 'a);})"},
        {"let x = 'b: { break 'b 1 } + loop { break -2 };", "(let x (+ 'b{(break 'b 1)} (loop {(break (- 2))})))"},
        {"let A(x) = y else { return };", "(let (A x) y else {(return)})"},
        {"match x { | A | B if c => 1, #[cfg(X)] 2 => {} -3 => if a {} else {} _ => {}.f() }",
         "(match x ((or A B) if c => 1) (#[cfg X] 2 => {}) ((- 3) => (if a {} else {})) (_ => (.f() {})))"},
        {"const { 1 }", "const{1}"},
    });
}

TEST(Grammar, BlocksEndTheirStatements) {
    check_bodies({
        {"if a {} *b = 1; {} -c; loop {} (d); for i in e {} [g]",
         "(if a {}) (= (* b) 1); {} (- c); (loop {}) (paren d); (for i e {}) [g]"},
        {"match a {}.b() + 1", "(+ (.b() (match a)) 1)"},
        {"x = if a { 1 } else { 2 } * 3;;", "(= x (* (if a {1} else {2}) 3));"},
        {"m!(a) - 1; m![].b; a::m! { a b } *c; m! {}?; m!(a)", "(- m!1 1); (.b m!0); a::m!2 (* c); (try m!0); m!1"},
        {"shared tile: [f32; 4]; #[inline] fn g() {} #[cfg(X)] let a;",
         "(shared tile:[f32; 4]) #[inline](fn g() {}) #[cfg X](let a)"},
    });
}

TEST(Grammar, Patterns) {
    check_bodies({
        {"let (ref a, ref mut b, mut c, &d, &&mut e, _, ..);",
         "(let (tuple ref a ref mut b mut c (& d) (& (&mut e)) _ ..))"},
        {"let [a, rest @ .., z @ (1 | 2)];", "(let [a rest@.. z@(or 1 2)])"},
        {"let ((a), (a,), (..), ());", "(let (tuple a (tuple a) (tuple ..) (tuple)))"},
        {"let (-1..=1, 2.., ..=3, ..4, A..B::C, b'a'..=b'z');",
         "(let (tuple ((- 1)..=1) (2..) (..=3) (..4) (A..B::C) (97u8..=122u8)))"},
        {"let S { a, ref mut b, 0: c | d, .. };", "(let S{a:a b:ref mut b 0:(or c d) ..})"},
        {"let (A::B, Self, <T>::C, D::<u8>(x), m!());",
         "(let (tuple (path A::B) (path Self) (path <T>::C) (D<u8> x) m!0))"},
    });
}

TEST(Grammar, Items) {
    check_files({
        {"#![allow(x)] #[a::b] #[c = \"d\"] pub const fn f<'a, T: A + ?Sized + 'a, const N: u32 = 2>(#[e(0, 1)] x: &'a "
         "mut [T]) -> ! {}",
         "#[allow x]#[a] #[c \"d\"]pub (fn f<T:A, const N:u32=const 2>(#[e 0 1]x:&mut [T]) -> never {})"},
        {"fn f<F>(g: impl Fn(A, B) -> C + D) where for<'a> F: FnMut(&'a A), 'a: 'b, F::X: I<Item = _>, {}",
         "(fn f<F where F:FnMut<(tuple &A), Output=(tuple)>, F::X:I<Item=_>>(g:impl Fn<(tuple A B), Output=C>+D) {})"},
        {"trait T<A = Self>: B + C { type X: D; const N: u8; fn a(self); fn b(&'a mut self) {} fn c(mut self, x: u8); "
         "}",
         "(trait T<A=Self> :B+C (type X :D) (const N:u8) (method a(self:Self)) (method b(self:&mut Self) {}) (method "
         "c(mut self:Self x:u8)))"},
        {"impl<T> A<T> for (T,) where T: B { type X = u8; m!(); } impl S {}",
         "(impl<T where T:B> A<T> for (tuple T) (type X u8) m!0) (impl S)"},
        {"struct A; struct B<T>(pub T, pub (u8, u8)) where T: C; struct D { #[a] pub(crate) x: u8, pub(super) y: u8, "
         "pub(self) z: u8 }",
         "(struct A) (struct B<T where T:C> (pub T pub (tuple u8 u8))) (struct D {#[a]crate x:u8 super y:u8 z:u8})"},
        {"enum E { #[default] A, B(u8) = 1 << 2, C { x: u8 }, }", "(enum E #[default]A B(u8)=(<< 1 2) C{x:u8})"},
        {"use a::{self, b::{c as d, *}, e as _}; pub(in crate::a) use ::g;",
         "(use a=a a::b::c=d a::b::* a::e=) crate (use g=g)"},
        {"mod a; mod b { #![c] const _: () = (); }", "(mod a) #[c](mod b {(const :(tuple) (tuple))})"},
        {"export a::fold::<Max, 4> as best;", "(export a::fold<Max, const 4> best)"},
    });
}

TEST(Grammar, SpansAndCommentsAreExact) {
    Session session;
    session.file("/// a\r\n#[b] fn f(x: A<B<é>>) { -x.0.1 /* c */ + (2); } // d");
    std::string texts;
    for (const Span span : session.spans) texts += std::string(session.sources.text(span)) + "|";
    for (const Span span : session.tree->comments) texts += std::string(session.sources.text(span)) + "|";
    EXPECT_EQ(texts,
              "#[b] fn f(x: A<B<é>>) { -x.0.1 /* c */ + (2); }|x|A<B<é>>|B<é>|é|{ -x.0.1 /* c */ + (2); }|"
              "-x.0.1 /* c */ + (2);|-x.0.1 /* c */ + (2)|-x.0.1|x.0.1|x.0|x|(2)|2|/// a|/* c */|// d|");
}

std::string with_macro(const std::string& rules, const std::string& use) {
    return "macro_rules! m { " + rules + " }\n" + use;
}

TEST(Macros, FragmentsStayInOnePiece) {
    check_bodies({
        {with_macro("($e:expr) => { $e * 2 }", "x = 1 + m!(a + b)"), "(= x (+ 1 (* (+ a b) 2)))"},
        {with_macro("($e:expr) => { $e(1) }", "m!(a.b)"), "(call (.b a) 1)"},
        {with_macro("($e:expr) => { if $e {} }", "m!(S { a })"), "(if S{a:a} {})"},
        {with_macro("($l:literal) => { $l.abs() }", "m!(-1)"), "(.abs() (- 1))"},
        {with_macro("($p:pat) => { let x @ $p; }", "m!(1 | 2)"), "(let x@(or 1 2))"},
        {with_macro("($($t:tt)*) => { $($t)* * 2 }", "m!(a + b)"), "(+ a (* b 2))"},
        {with_macro("($e:expr) => { let ($e, $e..=9): A<$e, [u8; $e]> = t.$e; }", "m!(3)"),
         "(let (tuple 3 (3..=9)):A<const 3, [u8; 3]> (.3 t))"},
        {with_macro("($($t:ty),*) => { [$($t::MAX, <$t>::MIN),*] }", "m!(A<B>, [u8; 2])"),
         "[A<B>::MAX <A<B>>::MIN <[u8; 2]>::MAX <[u8; 2]>::MIN]"},
        {with_macro("(1) => { one }; ($e:expr) => { other }; (pass $e:expr) => { m!($e) }", "m!(1); m!(pass 1)"),
         "one; other"},
    });
}

TEST(Macros, EveryKindOfFragment) {
    check_bodies({
        {with_macro("($(#[$a:meta])* $v:vis struct $n:ident;) => { $(#[$a])* $v struct $n; }",
                    "m!(#[a(b)] #[c] pub(crate) struct S;); m!(struct T;)"),
         "#[a b] #[c]crate (struct S); (struct T)"},
        {with_macro("($l:lifetime $b:block) => { $l: loop $b $b }", "m!('a { 1 })"), "(loop 'a {1}) {1}"},
        {with_macro("($($s:stmt);*) => { $($s;)* }", "m!(let a = 1; f(a); if a {})"),
         "(let a 1) (call f a); (if a {});"},
        {with_macro("($($i:item)*) => { $(#[a] $i)* }", "m!(fn g() {} const C: u8 = 1;)"),
         "#[a](fn g() {}) #[a](const C:u8 1)"},
        {with_macro("($p:path) => { use $p; let $p(x): $p = $p { x }; }", "m!(a::B)"),
         "(use a::B=B) (let (a::B x):a::B a::B{x:x})"},
        {with_macro("($a:pat_param | $b:pat) => { let ($a, $b); }", "m!(1 | 2 | 3)"), "(let (tuple 1 (or 2 3)))"},
        {with_macro("($type:ty, $op:tt) => { $crate::a $op 0 as $type }", "m!(u8, <<=)"), "(<<= crate::a (as 0 u8))"},
        {with_macro("(<$t:ty>) => { let a: $t; }", "m!(<A<B>>)"), "(let a:A<B>)"},
        {with_macro("($x:tt) => { $x }", "let m!(a): m!(B);"), "(let a:B)"},
    });
}

TEST(Macros, Repetition) {
    check_bodies({
        {with_macro("($k:ident; $($a:ident: $($b:literal),*);+ $(;)?) => { [$([$($k + $a * $b),*]),+] }",
                    "m!(k; x: 1, 2; y: ; z: 3;)"),
         "[[(+ k (* x 1)) (+ k (* x 2))] [] [(+ k (* z 3))]]"},
        {with_macro("($($a:ident)* ; $($b:literal)*) => { [$(($a, $b)),*] }", "m!(x y; 1 2)"),
         "[(tuple x 1) (tuple y 2)]"},
        {with_macro("($a:ident $(= $b:expr)?) => { let $a $(= $b)?; }", "m!(x); m!(y = 1)"), "(let x); (let y 1)"},
        {with_macro("($($a:expr),+) => { some }; () => { none }", "m!(); m!(1)"), "none; some"},
        {with_macro("() => { 0 }; ($h:tt $($t:tt)*) => { 1 + m!($($t)*) }", "m!(a (b c))"), "(+ 1 (+ 1 0))"},
        {with_macro("($($(a)*)* b) => { no }; ($($t:tt)*) => { yes }", "m!(" + repeated("a ", 200) + ")"), "yes"},
    });
}

TEST(Macros, MacrosDefineMacros) {
    check_bodies({
        {with_macro("($n:ident, $k:expr) => { macro_rules! $n { ($($x:expr),*) => { [$($x * $k),*] } } }",
                    "m!(g, a + 1); g!(2, 3)"),
         "; [(* 2 (+ a 1)) (* 3 (+ a 1))]"},
        {with_macro("($d:tt) => { macro_rules! g { ($d($d x:tt)*) => { [$d($d x),*] } } }", "m!($); g!(2 3)"),
         "; [2 3]"},
    });
}

TEST(Macros, SpansTellWhichExpansionMadeAToken) {
    Session session;
    session.body(
        with_macro("($a:ident) => { macro_rules! g { ($b:ident) => { [outer, $a, $b] } } }", "m!(first); g!(second)"));
    const auto origins = [&](std::string_view name) {
        std::string names;
        for (Span span : session.spans) {
            if (session.sources.text(span) != name) continue;
            for (; session.sources.expansion_of(span); span = session.sources.in_macro_body(span)) {
                names += session.sources[session.sources.expansion_of(span)].macro_name;
            }
            return names;
        }
        return std::string("missing");
    };
    EXPECT_EQ(origins("outer"), "gm");
    EXPECT_EQ(origins("first"), "g");
    EXPECT_EQ(origins("second"), "");
}

TEST(Macros, Mistakes) {
    check_bodies({
        {with_macro("(a) => {}; ($x:expr, $y:ty) => {}", "m!(1; u8)"), "!", "2:E1017", "^ expected `,`"},
        {with_macro("($x:expr, $y:ty) => {}", "m!(1,)"), "!", "2:E1017", "expected `$y:ty`"},
        {with_macro("($x:expr) => {}", "m!(1 +)"), "!", "2:E1001", "expected an expression"},
        {with_macro("($($t:tt)* ;) => {}", "m!(a;)"), "!", "2:E1017", "ambiguous"},
        {with_macro("($($a:ident)*; $($b:ident)*) => { $($a $b)* }", "m!(a b; c)"), "!", "1:E1018", "2 and 1 times"},
        {with_macro("() => { 1 + }", "m!(); m!()"), "(+ 1 ?); (+ 1 ?)", "2:E1001 2:E1001"},
        {with_macro("() => { let = 1; }", "m!();\nm!()"), "(let ? 1) ?; (let ? 1) ?", "1:E1001",
         "in this expansion of `m!`"},
        {with_macro("($x) => {}", "m!(1); m!(2)"), "!; !", "1:E1016", "`$x:expr`"},
        {with_macro("($x:exp) => {}", ""), "", "1:E1016", "`exp` is not a kind"},
        {with_macro("($x:tt $x:tt) => {}", ""), "", "1:E1016", "twice"},
        {with_macro("($($x:tt)) => {}", ""), "", "1:E1016", "expected `*`, `+` or `?`"},
        {with_macro("($($x:tt),?) => {}", ""), "", "1:E1016", "separator"},
        {with_macro("($($x:tt)*) => { $x }", ""), "", "1:E1016", "still repeating"},
        {with_macro("($x:tt) => { $($x)* }", ""), "", "1:E1016", "nothing in this repetition"},
        {with_macro("($x:tt) => { $y }", ""), "", "1:E1016", "no `$y`"},
        {with_macro("() => {} () => {}", ""), "", "1:E1016", "`;` between rules"},
        {with_macro("() {}", ""), "", "1:E1016", "`=>`"},
        {with_macro("", ""), "", "1:E1016", "matcher"},
    });
}

}  // namespace
}  // namespace umber::syntax
