#include "tools/fuzz/generator/writer.h"

#include <algorithm>

#include "tools/fuzz/generator/program.h"

namespace umber::fuzz {
namespace {

/// Far below the 65,535 iterations after which Debian's lavapipe ends a shader's loops.
constexpr uint32_t kMaxRepeats = 130;

uint64_t one_bit_in_four(Random& random) {
    const uint64_t half = random.bits();
    return half & random.bits();
}

}  // namespace

Shared::Shared(uint64_t seed, bool is_rust_too)
    : random(seed),
      is_rust(is_rust_too),
      muted(one_bit_in_four(random)),
      fuel(static_cast<int>(random.between(40, 200))) {}

Program generate(uint64_t seed) {
    Shared shared(seed, seed % 4 != 3);
    Writer(shared).write_program();
    return {seed, shared.is_rust, std::move(shared.items)};
}

Writer::Scope::Scope(Writer& writer)
    : writer_(writer),
      variables_(writer.variables_.size()),
      loans_(writer.loans_.size()),
      labels_(writer.labels_.size()),
      repeats_(writer.repeats_) {}

Writer::Scope::~Scope() {
    writer_.variables_.resize(variables_);
    writer_.loans_.resize(loans_);
    writer_.labels_.resize(labels_);
    writer_.repeats_ = repeats_;
}

void Writer::write_program() {
    shared_.scalars = {u32_type(), int_type(32, true), bool_type()};
    for (uint32_t count = random_.below(4); count > 0; --count) {
        const uint32_t bits = 8U << random_.below(4);
        shared_.scalars.push_back(random_.percent(25) ? float_type(bits == 64 ? 64 : 32)
                                                      : int_type(bits, random_.percent(50)));
    }
    for (uint32_t count = random_.between(2, 6); count > 0; --count) shared_.favourites.push_back(new_type());

    variables_ = {{"x", u32_type()},
                  {"table", slice_of(u32_type()), Holding::View},
                  {"scratch", slice_of(u32_type()), Holding::MutableView}};
    Code parameters = "x: u32, table: &[u32], scratch: &mut [u32]";
    if (!shared_.is_rust) {
        for (const char* alias : {"Stored", "Shared"}) {
            const Type type = new_record();
            shared_.favourites.push_back(type);
            shared_.items += format("type {} = {};\n", alias, type->name);
            parameters += format(", {}: &mut {}", declare(type, Holding::MutableView), alias);
        }
    }
    const size_t first_local = variables_.size();
    variables_.push_back({.name = "trace", .type = u32_type(), .holding = Holding::MutableValue, .is_trace = true});

    Code body;
    for (const Type& type : shared_.favourites) {
        const Code value = fill("<#T>::make(stir(x, 5))", type);
        body += piece(format("let mut {} = {};\n", declare(type, Holding::MutableValue), value));
    }
    while (has_fuel()) body += statements(4);
    body += trace(first_local);
    shared_.items += format("pub fn check({}) -> u32 {{\nlet mut trace = 0u32;\n{}trace\n}}\n", parameters, body);
}

Code Writer::one_of(std::initializer_list<Production> productions) {
    std::vector<uint32_t> weights;
    uint32_t total = 0;
    for (const Production& production : productions) {
        const bool is_muted = (shared_.muted >> (weights.size() + 5 * productions.size()) % 64 & 1) != 0;
        weights.push_back(production.weight * (is_muted ? 1 : 16));
        total += weights.back();
    }
    while (total > 0) {
        size_t index = 0;
        for (uint32_t draw = random_.below(total); draw >= weights[index]; ++index) draw -= weights[index];
        if (Code code = productions.begin()[index].write(); !code.empty()) return code;
        total -= weights[index];
        weights[index] = 0;
    }
    return {};
}

Code Writer::fill(std::string_view text, const Type& first, const Type& second) {
    const auto type_of = [&](char hole) {
        switch (hole) {
            case 'T': return first;
            case 'U': return second;
            case 'u': return u32_type();
            case 'b': return bool_type();
            default: return any_int();
        }
    };
    Code code;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '#') {
            code += type_of(text[++at])->name;
        } else if (text[at] == '$') {
            code += text[++at] == 'B' ? block() : expression(type_of(text[at]));
        } else {
            code += text[at];
        }
    }
    return code;
}

Code Writer::rationed(const std::function<Code()>& write) {
    const int reserved = shared_.reserved_fuel;
    shared_.reserved_fuel += std::max(shared_.fuel - reserved, 0) * static_cast<int>(random_.between(15, 55)) / 100;
    Code code = write();
    shared_.reserved_fuel = reserved;
    return code;
}

bool Writer::repeat(uint32_t times) {
    if (repeats_ * times > kMaxRepeats) return false;
    repeats_ *= times;
    most_repeats_ = std::max(most_repeats_, repeats_);
    return true;
}

}  // namespace umber::fuzz
