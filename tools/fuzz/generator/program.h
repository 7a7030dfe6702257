// Random programs that are well typed, free of faults, and finish. docs/fuzzing.md says what they hold.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace umber::fuzz {

/// One invocation runs a program on each of these, and leaves `kWordsPerInput` words.
constexpr std::array<uint32_t, 16> kInputs{0x9e3779b9, 7,          0xfffffff3, 0x12345678, 200,        0,
                                           1,          2,          0x7fffffff, 0x80000000, 0xffffffff, 0x8080,
                                           0xffff,     0xdeadbeef, 0x0badf00d, 91};
constexpr uint32_t kWordsPerInput = 4;

struct Program {
    uint64_t seed = 0;
    /// Otherwise it also uses vectors, and records in buffers and workgroup memory.
    bool is_rust = true;
    /// Its own items, with the marks of `pieces.h`.
    std::string items;
};

Program generate(uint64_t seed);

/// A kernel for one workgroup, which reads `inputs` and fills `output`.
std::string umber_source(const Program& program);

/// One Rust crate that writes the bytes of `output` for each program in turn.
std::string rust_source(std::span<const Program> programs);

}  // namespace umber::fuzz
