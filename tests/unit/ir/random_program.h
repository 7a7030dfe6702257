// Seeded programs in the text form that never fault, and that are dense in what the builder simplifies.
#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "ir/support/format.h"

namespace umber::ir {

class RandomProgram {
public:
    explicit RandomProgram(uint32_t seed) : random_(seed) {}

    /// The last function calls the first, and gives a hash of every value that it computes.
    std::string write() {
        text_ = "fn @f(%hash: *u32";
        std::string arguments;
        for (const Kind kind : {U, U, I, B, B, F, F, V, V, T}) {
            values_.push_back({kind, fresh_name()});
            text_ += format(", {}: {}", values_.back().name, kTypes[kind]);
            arguments += ", " + constant(kind);
        }
        text_ += ") {\n";
        write_statements(40);
        return text_ + format(
                           "}}\nfn @main() -> u32 {{\n%hash: *u32 = var\nstore %hash, 1u32\ncall @f, %hash{}\n"
                           "%r: u32 = load %hash\nreturn %r\n}}\n",
                           arguments);
    }

private:
    enum Kind : uint8_t { U, I, B, F, V, W, T };
    static constexpr std::string_view kKinds = "UIBFVWT";
    static constexpr std::array<std::string_view, 7> kTypes = {"u32",  "i32",  "bool",       "f32",
                                                               "vec3", "vec2", "(u32, vec2)"};

    struct Named {
        Kind kind;
        std::string name;
    };

    size_t below(size_t bound) { return random_() % bound; }
    std::string one_of(std::initializer_list<std::string_view> options) {
        return std::string(options.begin()[below(options.size())]);
    }
    std::string fresh_name() { return format("%{}", name_count_++); }

    std::string constant(Kind kind) {
        switch (kind) {
            case U: return one_of({"0", "1", "2", "5", "32", "0x80000000", "0xffffffff"}) + "u32";
            case I: return one_of({"0", "1", "-1", "4", "-7", "-2147483648"}) + "i32";
            case B: return one_of({"true", "false"});
            case F:
                return one_of(
                    {"0.0f32", "-0.0f32", "1.0f32", "2.0f32", "-0.3f32", "f32(0x7f800000)", "f32(0x7fc00000)"});
            case V:
                return below(2) == 0 ? format("vec3({0}, {0}, {0})", constant(F))
                                     : format("vec3({}, 3.0, -1.5)", constant(F));
            case W: return format("vec2(1.0, {})", constant(F));
            default: return format("(u32, vec2)({}, {})", constant(U), constant(W));
        }
    }

    /// Recent values are the likeliest, so that chains form.
    std::string operand(Kind kind) {
        if (below(4) == 0) return constant(kind);
        for (size_t index = values_.size(); index-- > 0;) {
            if (values_[index].kind == kind && below(2) == 0) return values_[index].name;
        }
        return constant(kind);
    }

    /// The result's kind, then the instruction. A capital is an operand, and `#n` a number below n.
    std::string pattern() {
        switch (below(5)) {
            case 0:
                return "U" + one_of({"add", "sub", "add", "sub", "mul", "and", "or", "xor", "shl", "shr", "min"}) +
                       " U, U";
            case 1:
                return "B" + one_of({"eq", "ne", "lt", "le", "gt", "ge"}) +
                       one_of({" U, U", " U, U", " I, I", " F, F"});
            case 2:
                return one_of({"Iadd I, I",    "Isub I, I",    "Ishr I, I",    "Ineg I",          "Iabs I",
                               "Idiv I, 4i32", "Irem I, 1i32", "Udiv U, 4u32", "Urem U, 2u32",    "Unot U",
                               "Uconvert I",   "Iconvert U",   "Ubitcast I",   "Uconvert B",      "Uconvert F",
                               "Fconvert U",   "Fconvert B",   "Bnot B",       "Bnot B",          "Band B, B",
                               "Bxor B, B",    "Beq B, B",     "Bne B, B",     "Bselect B, B, B", "Uselect B, U, U",
                               "Ball B"});
            case 3:
                return one_of({"Fadd F, F", "Fsub F, F", "Fmul F, F", "Fdiv F, F", "Fneg F", "Fmax F, F", "Fdot F, F",
                               "Flength F", "Fdistance F, F", "Freflect F, F", "Fnormalize F", "Fscale F, F",
                               "Vmul V, V", "Vdiv V, V", "Vscale V, F", "Fselect B, F, F", "Tselect B, T, T"});
            default:
                return one_of({"Fextract V, #3", "Fextract V, #3", "Fextract W, #2", "Fextract_lane V, #3u32",
                               "Vconstruct F, F, F", "Vconstruct W, F", "Vconstruct F, W", "Wconstruct F, F",
                               "Vinsert V, F, #3", "Winsert W, F, #2", "Vshuffle V, W, #5, #5, #5",
                               "Wshuffle W, V, #5, #5", "Vshuffle V, V, 0, #2, 2", "Tconstruct U, W", "Uextract T, 0",
                               "Wextract T, 1", "Tinsert T, U, 0", "Tinsert T, W, 1"});
        }
    }

    std::string define(std::string_view type, const std::string& operation) {
        std::string name = fresh_name();
        text_ += format("{}: {} = {}\n", name, type, operation);
        return name;
    }

    void write_operation() {
        const std::string form = pattern();
        std::string operation;
        for (size_t at = 1; at < form.size(); ++at) {
            if (const size_t kind = kKinds.find(form[at]); kind != std::string_view::npos) {
                operation += operand(static_cast<Kind>(kind));
            } else {
                operation +=
                    form[at] == '#' ? std::to_string(below(static_cast<size_t>(form[++at] - '0'))) : form.substr(at, 1);
            }
        }
        const auto kind = static_cast<Kind>(kKinds.find(form[0]));
        observe({kind, define(kTypes[kind], operation)});
    }

    void observe(const Named& value) {
        values_.push_back(value);
        hash(value.kind, value.name);
    }

    void hash(Kind kind, std::string value) {
        if (kind == T) {
            hash(U, define("u32", format("extract {}, 0", value)));
            return hash(W, define("vec2", format("extract {}, 1", value)));
        }
        if (kind == V || kind == W) {
            for (int lane = 0; lane < (kind == V ? 3 : 2); ++lane)
                hash(F, define("f32", format("extract {}, {}", value, lane)));
            return;
        }
        // The language does not fix a NaN's sign.
        if (kind == F) value = define("f32", format("select {}, 9.0f32, {}", define("bool", "is_nan " + value), value));
        value = define("u32", (kind == B ? "convert " : "bitcast ") + value);
        const std::string scaled = define("u32", format("mul {}, 31u32", define("u32", "load %hash")));
        const std::string mixed = define("u32", format("add {}, {}", scaled, value));
        text_ += format("store %hash, {}\n", mixed);
    }

    void write_statements(size_t count) {
        for (; count != 0; --count) {
            if (depth_ < 4 && below(6) == 0) {
                write_construct();
            } else {
                write_operation();
            }
        }
    }

    /// Every construct gives a `u32` and a `vec3`, so a region may leave any that is open. One region of each must
    /// leave its own construct, or that would have no results.
    void write_region(bool may_leave_further, const std::string& before_exit = "") {
        const size_t outer_count = values_.size();
        if (below(3) != 0) write_statements(below(5));
        const size_t target = may_leave_further && below(3) == 0 ? below(depth_) : depth_ - 1;
        text_ += format("{}break ^{} {}, ", before_exit, target, operand(U));
        text_ += operand(V) + "\n}\n";
        values_.resize(outer_count);
    }

    void write_loop(size_t label) {
        const std::string count = fresh_name();
        const std::string carried = fresh_name();
        text_ += format("loop ^{}({}: u32 = 0u32, {}: u32 = {}) {{\n", label, count, carried, operand(U));
        observe({U, carried});
        const std::string next = define("u32", format("add {}, 1u32", count));
        const std::string goes_on = below(3) == 0 ? "false" : define("bool", format("lt {}, 3u32", next));
        write_region(false, format("if {} {{ continue ^{} {}, {} }}\n", goes_on, label, next, operand(U)));
        values_.pop_back();
    }

    void write_construct() {
        const Named results[] = {{U, fresh_name()}, {V, fresh_name()}};
        const size_t label = depth_++;
        text_ += format("{}: u32, {}: vec3 = ", results[0].name, results[1].name);
        const size_t kind = below(5);
        if (kind == 0) {
            text_ += format("block ^{} {{\n", label);
            write_region(false);
        } else if (kind == 1) {
            text_ += format("switch ^{} {} {{\ncase 0, 5 {{\n", label, operand(U));
            write_region(false);
            text_ += "default {\n";
            write_region(true);
            text_ += "}\n";
        } else if (kind == 2) {
            write_loop(label);
        } else {
            text_ += format("if ^{} {} {{\n", label, operand(B));
            write_region(true);
            text_ += "else {\n";
            write_region(false);
        }
        --depth_;
        for (const Named& result : results) observe(result);
    }

    std::mt19937 random_;
    std::string text_;
    std::vector<Named> values_;
    size_t depth_ = 0;
    uint32_t name_count_ = 0;
};

}  // namespace umber::ir
