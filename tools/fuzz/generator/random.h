#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace umber::fuzz {

/// The standard fixes the engine's sequence but not the distributions', and a seed must mean one program everywhere.
/// For the same reason, no expression draws twice unless C++ fixes its order of evaluation.
class Random {
public:
    explicit Random(uint64_t seed) : engine_(seed) {}

    uint64_t bits() { return engine_(); }
    uint32_t below(size_t count) { return static_cast<uint32_t>(bits() % count); }
    /// Both ends included.
    uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
    bool percent(uint32_t chance) { return below(100) < chance; }

    template <class Items>
    auto pick(const Items& items) {
        return std::data(items)[below(std::size(items))];
    }
    const char* pick(std::initializer_list<const char*> items) { return items.begin()[below(items.size())]; }

private:
    std::mt19937_64 engine_;
};

}  // namespace umber::fuzz
