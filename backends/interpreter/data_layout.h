// The sizes and offsets of types, and the bits of constants, once a job has given its specialization constants.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/reflect/reflect.h"
#include "ir/layout.h"

namespace umber::interpreter {

/// Outside buffers, which is to say under `ir::Layout::None`, each scalar fills a cell of this many bytes, and an
/// aggregate is its members end to end.
inline constexpr uint32_t kCellBytes = 8;
/// The most scalars in one type, and in all the values and variables of one invocation.
inline constexpr uint32_t kMaxCells = uint32_t{1} << 24;

/// One scalar of a value in memory. A value's scalars are listed in the order of its cells.
struct Scalar {
    uint64_t offset = 0;
    uint8_t bytes = 0;
    bool is_bool = false;
    /// For the first scalar of an enum's payload: how many the payload has, and how far back the tag lies that must be
    /// `tag` for them to count. A payload that starts with another enum starts with that one's tag, so one is enough.
    uint32_t payload_size = 0;
    uint32_t tag_distance = 0;
    uint32_t tag = 0;
};

class DataLayout {
public:
    DataLayout(const ir::Module& module, List<reflect::Specialization> specializations);

    /// Of a scalar constant. These throw `device::Error` if the specialization is of no use for `what`.
    uint64_t bits(ir::ConstantId scalar, std::string_view what = "a constant") const;
    uint32_t positive(ir::ConstantId scalar, std::string_view what) const;
    /// Writes a constant's scalars over zeros.
    void write(ir::ConstantId constant, uint64_t* cells);

    /// Of an array, a matrix or a vector.
    uint32_t length(ir::TypeId type) const;
    uint32_t cells(ir::TypeId type);
    uint64_t stride(ir::TypeId sequence, ir::Layout layout);
    uint32_t alignment(ir::TypeId type, ir::Layout layout) { return buffer_layouts_.of(type, layout).alignment; }
    uint64_t offset(ir::TypeId aggregate, uint32_t member, ir::Layout layout);

    void list_scalars(ir::TypeId type, ir::Layout layout, uint64_t start, std::vector<Scalar>& scalars);
    /// The bytes of the smallest scalar in a type.
    uint32_t finest_grain(ir::TypeId type, ir::Layout layout);
    /// The way to the scalar at an offset, such as `[3].position[1]`. It stops at an enum.
    std::string path_to(ir::TypeId type, ir::Layout layout, uint64_t at);

private:
    uint8_t scalar_bytes(ir::TypeId type, ir::Layout layout);

    const ir::Module& module_;
    ir::Layouts buffer_layouts_;
    std::vector<std::optional<uint64_t>> bits_;   ///< By constant; nothing where the arithmetic faults.
    WordMap<std::vector<uint32_t>> field_cells_;  ///< By type: where each field starts, and the last one ends.
    WordMap<uint32_t> grains_;
};

/// Throws `device::Error` if a count of cells is past `kMaxCells`.
uint32_t require_cells(uint64_t count);

}  // namespace umber::interpreter
