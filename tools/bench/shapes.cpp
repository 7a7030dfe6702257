#include "tools/bench/shapes.h"

#include <array>
#include <string_view>

#include "ir/support/format.h"

namespace umber::bench {
namespace {

/// A literal between 0.1 and 1, which is another for each of the first 900,000 indices.
std::string factor(unsigned index) { return format("0.{}", 100'000 + uint64_t{index} * 7919 % 900'000); }

template <class Line>
std::string repeat(unsigned count, const Line& line) {
    std::string text;
    for (unsigned i = 0; i < count; ++i) text += line(i) + '\n';
    return text;
}

/// `body` has the index `i`, and leaves its result in `a`.
std::string kernel_around(const std::string& body) {
    return "#[compute(64)]\nfn main(#[global_id] id: uvec3, xs: &[f32], results: &mut [f32]) {\n"
           "let i = id.x;\nlet mut a = xs[i];\n" +
           body + "results[i] = a;\n}\n";
}

/// Both Umber and GLSL. Each line reads the variable that it replaces, and the one that the line before it wrote.
std::string long_body(unsigned lines) {
    const auto line = [](unsigned n) {
        constexpr std::string_view kVariables = "abc";
        const std::string_view target = kVariables.substr(n % 3, 1);
        const std::string_view last = kVariables.substr((n + 2) % 3, 1);
        // glslang's time grows with the number of distinct constants, which is not what this shape is to measure.
        const std::string scale = factor(n % 97);
        switch (n % 4) {
            case 0: return format("{0} = {0} * xs[j] - {1} * 0.25; j += i;", target, last);
            case 1: return format("{0} = ({0} - {1}) * {2};", target, last, scale);
            case 2: return format("{0} = max({0} * {2}, {1} * 0.5);", target, last, scale);
            default: return format("{0} = {0} * {2} + sin({1});", target, last, scale);
        }
    };
    return repeat(lines, line) + "a = a + b + c;\n";
}

std::string many_functions(unsigned count) {
    const auto function = [](unsigned n) {
        return format("fn f{}(x: f32, y: f32) -> f32 {{ sin(x * {}) + y * x }}", n, factor(n));
    };
    return repeat(count, function) +
           kernel_around(repeat(count, [](unsigned n) { return format("a = f{0}(a, xs[i + {0}]);", n); }));
}

std::string many_branches(unsigned count) {
    // The store keeps it a branch, where a selection would do otherwise.
    return kernel_around(repeat(count, [](unsigned n) {
        return format("if a > {1} {{ results[i + {0}] = a; a *= {1}; }} else {{ a += xs[i + {0}]; }}", n + 1,
                      factor(n));
    }));
}

/// A full tree, in which each function calls `children` others.
std::string call_tree(unsigned count, unsigned children) {
    const auto function = [&](unsigned n) {
        std::string value = format("x * {}", factor(n));
        for (unsigned child = n * children + 1; child <= (n + 1) * children && child < count; ++child)
            value = format("f{}({})", child, value);
        return format("fn f{}(x: f32) -> f32 {{ sin({}) + x }}", n, value);
    };
    return repeat(count, function) + kernel_around("a = f0(a);\n");
}

std::string many_instances(unsigned count) {
    return "trait Wave { fn at(self, x: f32) -> f32; }\n"
           "struct Harmonic<const N: u32> { phase: f32 }\n"
           "impl<const N: u32> Wave for Harmonic<N> {\n"
           "    fn at(self, x: f32) -> f32 { sin(x * N as f32 + self.phase) }\n"
           "}\n"
           "fn add<W: Wave>(wave: W, x: f32) -> f32 { x + wave.at(x) }\n" +
           kernel_around(repeat(count, [](unsigned n) {
               return format("a = add(Harmonic::<{0}> {{ phase: xs[i + {0}] }}, a);", n + 2);
           }));
}

std::string constant_table(unsigned rows) {
    const auto row = [](unsigned n) {
        return format("vec4({}, {}, {}, {}),", factor(4 * n), factor(4 * n + 1), factor(4 * n + 2), factor(4 * n + 3));
    };
    return format("const TABLE: [vec4; {}] = [\n{}];\n", rows, repeat(rows, row)) +
           kernel_around(format("a *= length(TABLE[i % {}]);\n", rows));
}

std::string wide_struct(unsigned fields) {
    const std::string values = repeat(fields, [](unsigned n) { return format("m{0}: xs[i + {0}],", n); });
    const std::string uses = repeat(fields, [](unsigned n) { return format("a = sin(a) + wide.m{};", n); });
    return format("struct Wide {{\n{}}}\n", repeat(fields, [](unsigned n) { return format("m{}: f32,", n); })) +
           kernel_around(format("let wide = Wide {{\n{}}};\n{}", values, uses));
}

std::string wide_match(unsigned arms) {
    const auto arm = [](unsigned n) { return format("{0} => a * {1} + xs[i + {0}],", n, factor(n)); };
    return kernel_around(format("a = match i {{\n{}_ => a,\n}};\n", repeat(arms, arm)));
}

}  // namespace

std::span<const Shape> shapes() {
    static constexpr std::array<Shape, 9> kShapes{{
        {"Lines of one function", 10'000, long_function},
        {"Functions", 2'000, many_functions},
        {"Branches", 2'000, many_branches},
        {"Functions in a binary call tree", 2'000, [](unsigned count) { return call_tree(count, 2); }},
        {"Functions in one chain of calls", 1'000, [](unsigned count) { return call_tree(count, 1); }},
        {"Instances of two generic functions", 1'000, many_instances},
        {"Vectors in a constant table", 6'000, constant_table},
        {"Fields of a struct", 1'600, wide_struct},
        {"Arms of a match", 1'600, wide_match},
    }};
    return kShapes;
}

std::string long_function(unsigned lines) {
    return kernel_around("let mut j = i + 3;\nlet mut b = xs[i + 1];\nlet mut c = xs[i + 2];\n" + long_body(lines));
}

std::string long_function_in_glsl(unsigned lines) {
    return "#version 450\nlayout(local_size_x = 64) in;\n"
           "layout(binding = 0) readonly buffer Xs { float xs[]; };\n"
           "layout(binding = 1) buffer Results { float results[]; };\n"
           "void main() {\nuint i = gl_GlobalInvocationID.x;\nuint j = i + 3;\n"
           "float a = xs[i];\nfloat b = xs[i + 1];\nfloat c = xs[i + 2];\n" +
           long_body(lines) + "results[i] = a;\n}\n";
}

}  // namespace umber::bench
