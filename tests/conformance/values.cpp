#include "tests/conformance/values.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <optional>
#include <random>
#include <set>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::conformance {
namespace {

using harness::Failure;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The harness converts halves by itself, so that the compiler's conversion is not its own judge.
double half_value(uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? kInfinity : std::nan("");
    return (bits & 0x8000) != 0 ? -size : size;
}

uint64_t half_bits(double value) {
    if (std::isnan(value)) return 0x7e00;
    const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    const double size = std::min(std::abs(value), 65536.0);
    const int exponent = std::max(std::ilogb(size), -14);
    const auto units = static_cast<uint64_t>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + units);
}

uint64_t float_bits(NumberType type, double value) {
    if (type.bytes == 2) return half_bits(value);
    if (type.bytes == 4) return std::bit_cast<uint32_t>(static_cast<float>(value));
    return std::bit_cast<uint64_t>(value);
}

double float_value(NumberType type, uint64_t bits) {
    if (type.bytes == 2) return half_value(bits);
    if (type.bytes == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return std::bit_cast<double>(bits);
}

uint64_t load(const Bytes& bytes, size_t offset, NumberType type) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + offset, type.bytes);
    return bits;
}

std::optional<NumberType> find_type(std::string_view word) {
    for (const char kind : {'u', 'i', 'f'}) {
        for (const uint32_t bytes : {1U, 2U, 4U, 8U}) {
            if (word == kind + std::to_string(bytes * 8) && word != "f8") return NumberType{kind, bytes};
        }
    }
    return std::nullopt;
}

double parse_float(const std::string& word) {
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (word.empty() || *end != '\0') throw Failure(format("`{}` is not a number", word));
    return value;
}

uint64_t parse_integer(const std::string& word, uint32_t bytes = 4) {
    const bool is_negative = word.starts_with('-');
    const std::string digits = word.substr(is_negative ? 1 : 0);
    char* end = nullptr;
    errno = 0;
    const uint64_t size = std::strtoull(digits.c_str(), &end, digits.starts_with("0x") ? 16 : 10);
    const uint64_t largest = ~uint64_t{0} >> (64 - 8 * bytes);
    if (digits.empty() || *end != '\0' || errno != 0 || size > (is_negative ? largest / 2 + 1 : largest)) {
        throw Failure(format("`{}` is not an integer of {} bits", word, bytes * 8));
    }
    return is_negative ? 0 - size : size;
}

class Parser {
public:
    explicit Parser(std::string_view seed) {
        std::seed_seq sequence(seed.begin(), seed.end());
        random_.seed(sequence);
    }

    Values parse(std::string_view text) {
        for (const std::string& word : harness::split_words(text, " ,")) read(word);
        if (values_.from_twin && values_.items.size() != 1) throw Failure("`twin` cannot stand beside other values");
        return values_;
    }

private:
    void read(const std::string& word) {
        if (const std::optional<NumberType> type = find_type(word)) {
            item_.type = *type;
        } else if (word.starts_with('~')) {
            item_.tolerance = parse_float(word.substr(1));
        } else if (word.starts_with('&') || word == "null") {
            add_pointer(word);
        } else if (word == "twin") {
            values_.from_twin = true;
            values_.items.push_back(item_);
        } else if (const size_t dots = word.find(".."); dots != word.npos) {
            const auto end = static_cast<int64_t>(parse_integer(word.substr(dots + 2)));
            for (auto i = static_cast<int64_t>(parse_integer(word.substr(0, dots))); i < end; ++i)
                add(std::to_string(i));
        } else {
            const size_t star = word.find('*');
            const uint64_t count = star == word.npos ? 1 : parse_integer(word.substr(star + 1));
            for (uint64_t i = 0; i < count; ++i) add(word.substr(0, star));
        }
    }

    void add(const std::string& word) {
        item_.is_ignored = word == "_";
        const uint64_t bits = item_.is_ignored ? 0 : bits_of(word);
        for (uint32_t i = 0; i < item_.type.bytes; ++i) values_.bytes.push_back(static_cast<uint8_t>(bits >> (8 * i)));
        values_.items.push_back(item_);
    }

    void add_pointer(const std::string& word) {
        const size_t at = word.find('@');
        if (word != "null") {
            values_.pointers[values_.bytes.size()] = {word.substr(1, at - 1),
                                                      at == word.npos ? 0 : parse_integer(word.substr(at + 1))};
        }
        values_.bytes.resize(values_.bytes.size() + sizeof(uint64_t));
        values_.items.push_back({{'u', sizeof(uint64_t)}});
    }

    uint64_t bits_of(const std::string& word) {
        const NumberType type = item_.type;
        if (type.kind != 'f') return word == "random" ? random_() : parse_integer(word, type.bytes);
        // The standard fixes the engine's output, but not that of its distributions.
        if (word == "random") return float_bits(type, std::ldexp(static_cast<double>(random_() >> 11), -52) - 1);
        return float_bits(type, parse_float(word));
    }

    std::mt19937_64 random_;
    Values values_;
    Values::Item item_;
};

bool agree(const Values::Item& item, uint64_t expected_bits, uint64_t actual_bits) {
    if (item.is_ignored || expected_bits == actual_bits) return true;
    if (item.type.kind != 'f') {
        const uint64_t mask = ~uint64_t{0} >> (64 - 8 * item.type.bytes);
        const uint64_t distance = std::min((expected_bits - actual_bits) & mask, (actual_bits - expected_bits) & mask);
        return static_cast<double>(distance) <= item.tolerance;
    }
    const double expected = float_value(item.type, expected_bits);
    const double actual = float_value(item.type, actual_bits);
    if (!std::isfinite(expected)) return std::isnan(expected) && std::isnan(actual);
    return std::abs(actual - expected) <= item.tolerance * std::max(1.0, std::abs(expected));
}

std::string show(NumberType type, uint64_t bits) {
    if (type.kind == 'f') return format("{:.9g}", float_value(type, bits));
    const uint32_t unused = 64 - 8 * type.bytes;
    if (type.kind == 'i') return format("{}", static_cast<int64_t>(bits << unused) >> unused);
    return format("{0} ({0:#x})", bits);
}

}  // namespace

Values parse_values(std::string_view text, std::string_view seed) { return Parser(seed).parse(text); }

Values twin_values(const Values& pattern, const Bytes& bytes) {
    constexpr size_t kFewestDistinct = 4;
    const Values::Item item = pattern.items.front();
    std::set<uint64_t> distinct;
    for (size_t offset = 0; offset + item.type.bytes <= bytes.size(); offset += item.type.bytes) {
        const uint64_t bits = load(bytes, offset, item.type);
        if (item.type.kind == 'f' && !std::isfinite(float_value(item.type, bits))) {
            throw Failure("the twin's result is not finite");
        }
        distinct.insert(bits);
    }
    if (distinct.size() < kFewestDistinct) throw Failure("the twin's result is nearly constant");
    return {.bytes = bytes, .items = std::vector(bytes.size() / item.type.bytes, item)};
}

std::string describe_difference(const Values& expected, const Bytes& actual, size_t outliers) {
    constexpr size_t kMostShown = 8;
    if (actual.size() < expected.bytes.size()) {
        return format("it has {} bytes, but {} are expected", actual.size(), expected.bytes.size());
    }
    std::string details;
    size_t wrong = 0;
    size_t offset = 0;
    for (size_t i = 0; i < expected.items.size(); ++i) {
        const Values::Item& item = expected.items[i];
        const uint64_t wanted = load(expected.bytes, offset, item.type);
        const uint64_t found = load(actual, offset, item.type);
        offset += item.type.bytes;
        if (agree(item, wanted, found) || ++wrong > kMostShown) continue;
        details += format("\n  value {} is {}, expected {}", i, show(item.type, found), show(item.type, wanted));
    }
    if (wrong <= outliers) return {};
    return format("{} of {} values differ{}", wrong, expected.items.size(), details);
}

}  // namespace umber::conformance
