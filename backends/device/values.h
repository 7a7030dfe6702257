// Values written as text, as `--set` takes them, to bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "backends/device/data.h"
#include "backends/reflect/interface.h"

namespace umber {

/// The most that the runner allocates for a buffer that it was not given.
inline constexpr uint64_t kMaxImpliedBytes = uint64_t{1} << 30;

void store_float(uint8_t* at, uint64_t bytes, double value);

/// Where a `Ptr` was set to lead: `&NAME`, `&NAME+ELEMENTS` or `&NAME@BYTES`. Only a device knows the address.
struct PointerTarget {
    std::string buffer;
    uint64_t offset = 0;
    uint32_t pointer_type = 0;
};
/// By the offset of the pointer.
using PointerTargets = std::map<uint64_t, PointerTarget>;

/// Bytes that hold a value of `types[type]`.
struct TypedBytes {
    List<reflect::Type> types;
    uint32_t type;
    Bytes& bytes;
    bool may_grow = false;              ///< Whether a slice at the end takes whatever length it needs.
    PointerTargets* targets = nullptr;  ///< Without these, a `Ptr` takes only `null` or a number.
};

struct FieldPlace {
    uint32_t type = 0;
    uint64_t offset = 0;
};

/// Where a path leads, whose first `root_length` characters name `target`.
FieldPlace find_field(const TypedBytes& target, std::string_view path, size_t root_length);
/// Whether `path` is `root`, or goes on from it with a field or an index.
bool leads_into(std::string_view path, std::string_view root);

/// Applies `PATH=VALUE`, where the first `root_length` characters of the path name `target`.
void apply_setting(const TypedBytes& target, std::string_view setting, size_t root_length);

/// The same with the bytes that are to lie there, which may leave out the padding at their end.
void apply_bytes(const TypedBytes& target, std::string_view path, size_t root_length, std::string_view value);

/// The words of a value: commas, spaces and brackets only separate them.
std::vector<std::string_view> split_words(std::string_view text);

/// How many bytes hold a value of the type: its size without the padding at its end, and with an empty slice.
uint64_t bytes_needed(List<reflect::Type> types, uint32_t type);
/// The slice that the type is or ends in, or null.
const reflect::Type* trailing_slice(List<reflect::Type> types, uint32_t type);

}  // namespace umber
