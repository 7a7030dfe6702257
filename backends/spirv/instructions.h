// Walks the instructions of a finished module.
#pragma once

#include <cstdint>
#include <string>

#include "ir/support/arena.h"

namespace umber::spirv {

/// Calls `visit` with each opcode and the words that follow it. Stops at one whose length does not fit.
template <class Visit>
void for_each_instruction(List<uint32_t> module, const Visit& visit) {
    constexpr size_t kHeaderWords = 5;
    for (size_t at = kHeaderWords, count = 0; at < module.size(); at += count) {
        count = module[at] >> 16;
        if (count == 0 || at + count > module.size()) return;
        visit(module[at] & UINT16_MAX, module.subspan(at + 1, count - 1));
    }
}

/// The literal string that `words` start with.
inline std::string read_text(List<uint32_t> words) {
    std::string text;
    for (size_t at = 0; at < 4 * words.size(); ++at) {
        const auto byte = static_cast<char>(words[at / 4] >> (8 * (at % 4)));
        if (byte == '\0') break;
        text += byte;
    }
    return text;
}

}  // namespace umber::spirv
